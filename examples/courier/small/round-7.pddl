(define (problem round-7)
  (:domain courier)
  (:objects
    s1 s2 s3 s4 s5 - stop
    p1 p2 p3 p4 p5 p6 p7 p8 - parcel
    h1 h2 h3 h4 h5 h6 h7 h8 - shelf)
  (:init
    (van-at s1) (road s1 s2) (road s2 s3) (road s3 s4) (road s4 s5) (road s5 depot)
    (waiting p1 s2) (waiting p2 s3) (waiting p3 s1) (waiting p4 s3) (waiting p5 s5) (waiting p6 s4)
    (waiting p7 s5) (waiting p8 s2)
    (frozen p3) (frozen p4) (frozen p5) (frozen p8)
    (cold h1) (cold h2) (cold h3) (cold h4)
    (free h1) (free h2) (free h3) (free h4) (free h5) (free h6) (free h7) (free h8))
  (:goal (forall (?p - parcel) (delivered ?p))))
