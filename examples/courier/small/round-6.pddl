(define (problem round-6)
  (:domain courier)
  (:objects
    s1 s2 s3 - stop
    p1 p2 p3 p4 p5 p6 p7 - parcel
    h1 h2 h3 h4 h5 h6 h7 - shelf)
  (:init
    (van-at s1) (road s1 s2) (road s2 s3) (road s3 depot)
    (waiting p1 s1) (waiting p2 s3) (waiting p3 s1) (waiting p4 s2) (waiting p5 s2) (waiting p6 s1)
    (waiting p7 s2)
    (frozen p5) (frozen p7)
    (cold h1) (cold h2)
    (free h1) (free h2) (free h3) (free h4) (free h5) (free h6) (free h7))
  (:goal (forall (?p - parcel) (delivered ?p))))
