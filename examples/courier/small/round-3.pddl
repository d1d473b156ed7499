(define (problem round-3)
  (:domain courier)
  (:objects
    s1 s2 s3 - stop
    p1 p2 p3 p4 - parcel
    h1 h2 h3 h4 - shelf)
  (:init
    (van-at s1) (road s1 s2) (road s2 s3) (road s3 depot)
    (waiting p1 s2) (waiting p2 s1) (waiting p3 s2) (waiting p4 s2)
    (frozen p1) (frozen p3)
    (cold h1) (cold h2)
    (free h1) (free h2) (free h3) (free h4))
  (:goal (forall (?p - parcel) (delivered ?p))))
