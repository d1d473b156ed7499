(define (problem round-1)
  (:domain courier)
  (:objects
    s1 - stop
    p1 p2 - parcel
    h1 h2 - shelf)
  (:init
    (van-at s1) (road s1 depot)
    (waiting p1 s1) (waiting p2 s1)
    (frozen p1)
    (cold h1)
    (free h1) (free h2))
  (:goal (forall (?p - parcel) (delivered ?p))))
