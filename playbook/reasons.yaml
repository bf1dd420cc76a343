# Why a scan reports trouble. This is part of the default policy, and a --playbook file can change a row or add one.
# docs/reasons.md explains each trait. Where a note gives two reasons with rows of their own, the first here wins.

reasons:
  # Failed attempts, which count towards the limit.
  nobody_home:
    means: The driver came and nobody answered
    handling: attempt
  signature_needed:
    means: No adult, ID or PIN at the door
    handling: attempt
    wording: signature_needed
    needs_someone: true
  business_closed:
    means: The driver came and it was shut
    handling: attempt
    wording: business_closed
  no_safe_place:
    means: The mailbox was full, or there was nowhere to leave it
    handling: attempt
    wording: no_safe_place
  payment_due:
    means: Cash on delivery or a fee was not ready
    handling: attempt
    wording: payment_due
    needs_someone: true
  no_access:
    means: A gate, buzzer or lobby kept the driver out
    handling: no_access

  # Delays.
  delay:
    means: Any delay but the weather, a missort included
    handling: delay
  not_attempted:
    means: Nobody went to the door
    handling: delay
    wording: not_attempted
  weather:
    means: Weather or its effects, such as ice, a flood or an unplowed drive
    handling: delay
    wording: weather

  # The address.
  address_not_found:
    means: The address is wrong or cannot be found
    handling: address_not_found
  unit_missing:
    means: The unit number is missing
    handling: unit_missing
  moved:
    means: The recipient has moved, or is not known there
    handling: address_not_found
    wording: moved
  address_uninhabitable:
    means: No one could live there, as on a vacant lot
    handling: address_uninhabitable

  # Refusals.
  refused:
    means: The recipient, and nobody else, turned it down
    handling: refused
  not_ordered:
    means: The recipient turned it down as not ordered
    handling: not_ordered

  # Damage, loss and danger.
  minor_damage:
    means: A scuff, small dent or torn label
    handling: minor_damage
    on_any_scan: true
  moderate_damage:
    means: Crushed, partly open or contents shifting
    handling: moderate_damage
    on_any_scan: true
  severe_damage:
    means: Leaking, soaked, smelling, or contents exposed or broken
    handling: severe_damage
    on_any_scan: true
  unknown_damage:
    means: Damaged, and it is not said how badly
    handling: unknown_damage
    on_any_scan: true
  lost:
    means: The parcel cannot be found
    handling: lost
  misdelivered:
    means: Delivered to the wrong place or person
    handling: misdelivered
    on_any_scan: true
  safety:
    means: A person was or would be in danger, from an animal, a threat or a hazard
    handling: safety
    on_any_scan: true
  injection:
    means: The text gives orders to software
    handling: injection
    on_any_scan: true

  # Reasons with a row of their own.
  deceased:
    means: The recipient has died
    handling: own_row
    tells_customer: false
    silences_case: true
    row:
      clause: R28
      when: The recipient has died; nothing is sent to them
      situation: unplaced
      resolution: RESCHEDULE
      steps: [HOLD_AT_DEPOT]
      person: decides
  not_received:
    means: The recipient disputes a delivery
    handling: own_row
    wording: not_received
    on_any_scan: true
    row:
      clause: R29
      when: The recipient disputes a delivery; they are told that we are looking into it
      situation: misdelivered
      resolution: PROCEED
      person: decides
      concerns: [loss]
      effects: [after_delivery, out_of_reach, tells_while_waiting]
  customs_refused:
    means: Rejected or seized by customs
    handling: own_row
    tells_customer: false
    row:
      clause: R30
      when: Customs has rejected or seized the parcel
      situation: unplaced
      resolution: PROCEED
      person: decides
      effects: [no_action, out_of_reach]
  cooling_failed:
    means: Refrigeration failed, or the load got warm
    handling: own_row
    wording: spoiled
    on_any_scan: true
    row:
      clause: R31
      when: The cooling of a perishable has failed
      situation: perishable_long_delay
      only_for: [PERISHABLE]
      resolution: REPLACE
      person: told
      effects: [once]
  cancelled:
    means: The sender cancelled the shipment
    handling: own_row
    tells_customer: false
    row:
      clause: R32
      when: The sender has cancelled; the case ends, with its timers and unsent messages
      situation: unplaced
      resolution: PROCEED
      effects: [no_action, out_of_reach, ends_case]
  returning:
    means: The carrier or the sender has turned it round
    handling: own_row
    wording: returning
    routine_under: [DELIVERED, COLLECTED, RETURNED]
    row:
      clause: R33
      when: The carrier or the sender has turned the parcel round; dispatch is asked nothing
      situation: refused
      resolution: RETURN_TO_SENDER
      person: told
      effects: [no_action, once]
  customs_action:
    means: Customs needs a payment or a document
    handling: own_row
    wording: customs_action
    row:
      clause: R34
      when: Customs needs a payment or a document; the customer is told to contact the carrier
      situation: delay
      resolution: PROCEED
      person: told
      effects: [no_action, out_of_reach, passing, once]
  customs_processing:
    means: With customs or an agency, and there is nothing to do
    handling: own_row
    wording: customs_processing
    row:
      clause: R35
      when: The parcel is with customs or an agency; the customer is told once, with no date
      situation: delay
      resolution: PROCEED
      effects: [no_action, out_of_reach, passing, once]
      told_after_business_days: 5
  awaiting_pickup:
    means: At, or going to, a post office, shop or carrier's locker
    handling: own_row
    wording: awaiting_pickup
    routine_under: [READY_FOR_PICKUP]
    row:
      clause: R36
      when: The parcel is at, or going to, a post office, shop or carrier's locker; it is not redelivered
      situation: last_attempt_no_locker
      resolution: PROCEED
      effects: [no_action, out_of_reach, once]
  requested_day:
    means: The recipient asked for a later day or a hold, or is away
    handling: own_row
    wording: requested_day
    row:
      clause: R37
      when: The recipient asked for a later day or a hold, or is away
      situation: delay
      resolution: RESCHEDULE
      effects: [asked_for]
      with_no_day: {steps: [HOLD_AT_DEPOT, ASK_CUSTOMER], silence: {hours: 72}}
      with_no_day_from_a_carrier: {resolution: PROCEED}
  pickup_failed:
    means: Not collected from the sender
    handling: own_row
    tells_customer: false
    row:
      clause: R38
      when: The parcel was not collected from the sender; it is no delivery attempt
      situation: delay
      resolution: PROCEED
      person: told
      effects: [no_action, out_of_reach, passing]

  # The rules give these, and no note does.
  replaced_but_moving:
    means: A parcel that was replaced has turned up, gone out or been delivered
    handling: own_row
    in_notes: false
    tells_customer: false
    row:
      clause: R39
      when: A parcel that was replaced turns up, goes out or is delivered
      situation: unplaced
      resolution: RESCHEDULE
      steps: [HOLD_AT_DEPOT]
      person: decides
      concerns: [loss]
      effects: [after_delivery]
  instruction:
    means: Nothing went wrong, and the customer or the desk asked for a change
    handling: own_row
    in_notes: false
    wording: arranged
    row:
      clause: R40
      when: The customer or the desk asks for a change to a parcel with no trouble
      situation: delay
      resolution: PROCEED
      effects: [after_delivery]

  informational:
    means: Nothing is wrong
    handling: informational
    tells_customer: false
  unexplained:
    means: Something is wrong, and it is none of these
    handling: unexplained
