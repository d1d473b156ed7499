(define (problem round-4)
  (:domain courier)
  (:objects
    s1 s2 - stop
    p1 p2 p3 p4 p5 - parcel
    h1 h2 h3 h4 h5 - shelf)
  (:init
    (van-at s1) (road s1 s2) (road s2 depot)
    (waiting p1 s2) (waiting p2 s1) (waiting p3 s1) (waiting p4 s2) (waiting p5 s1)
    (frozen p1) (frozen p5)
    (cold h1) (cold h2)
    (free h1) (free h2) (free h3) (free h4) (free h5))
  (:goal (forall (?p - parcel) (delivered ?p))))
