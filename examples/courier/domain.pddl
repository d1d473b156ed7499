; A van collects parcels along a one-way round, and unloads them all at the depot at its end.
; Any parcel fits a cold shelf, but a frozen one fits no other. A courier who fills the cold shelves
; with dry goods finds out only many stops later, and cannot turn back.
(define (domain courier)
  (:requirements :strips :typing :negative-preconditions :disjunctive-preconditions)
  (:types stop parcel shelf)
  (:constants depot - stop)
  (:predicates
    (road ?from ?to - stop)
    (van-at ?s - stop)
    (waiting ?p - parcel ?s - stop)
    (frozen ?p - parcel)
    (cold ?h - shelf)
    (free ?h - shelf)
    (on ?p - parcel ?h - shelf)
    (delivered ?p - parcel))

  (:action drive
    :parameters (?from ?to - stop)
    :precondition (and (van-at ?from) (road ?from ?to))
    :effect (and (not (van-at ?from)) (van-at ?to)))

  (:action load
    :parameters (?p - parcel ?s - stop ?h - shelf)
    :precondition (and (van-at ?s) (waiting ?p ?s) (free ?h) (or (cold ?h) (not (frozen ?p))))
    :effect (and (not (waiting ?p ?s)) (not (free ?h)) (on ?p ?h)))

  (:action unload
    :parameters (?p - parcel ?h - shelf)
    :precondition (and (van-at depot) (on ?p ?h))
    :effect (and (not (on ?p ?h)) (free ?h) (delivered ?p))))
