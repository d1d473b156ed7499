(define (problem round-2)
  (:domain courier)
  (:objects
    s1 s2 - stop
    p1 p2 p3 - parcel
    h1 h2 h3 - shelf)
  (:init
    (van-at s1) (road s1 s2) (road s2 depot)
    (waiting p1 s2) (waiting p2 s2) (waiting p3 s2)
    (frozen p1)
    (cold h1)
    (free h1) (free h2) (free h3))
  (:goal (forall (?p - parcel) (delivered ?p))))
