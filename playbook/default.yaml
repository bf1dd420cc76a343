# Parceldesk's default policy. A file given with --playbook needs only the keys that it changes:
# mappings are merged key by key, and anything else, lists included, is replaced.
# A {name} in a clause's text is filled from the key of that name beside it.

version: "2026.1"
company: Parceldesk          # who messages say they are from
currency_symbol: $
phone_region: US             # for numbers written without a country code
language: en                 # for customers who have none of their own: en, es, fr or de
wording: {}                  # changes to playbook/wording/, as in {en: {happened: {missed: "..."}}}

calendar:
  timezone: America/Chicago  # also the zone of any scan time that has no offset
  holidays: US               # ISO country code, with a subdivision if wanted (GB-SCT); null for none
  closed_dates: []
  working_days: [mon, tue, wed, thu, fri]
  opens: "08:00"
  closes: "18:00"

# A carrier's own codes. Case, spaces and hyphens do not matter. Any other code is rejected by name.
status_codes:
  OFD: OUT_FOR_DELIVERY
  DELIVERY_ATTEMPTED: ATTEMPTED
  FAILED_ATTEMPT: ATTEMPTED
  AVAILABLE_FOR_PICKUP: READY_FOR_PICKUP
  RETURNED_TO_SENDER: RETURNED

# The same for kinds of parcel and tiers, as in {ENVELOPE: STANDARD} and {GOLD: VIP}.
package_codes: {}
tier_codes: {}

triage:
  duplicate_minutes: 15
  flagged_duplicate_hours: 6
  attempt_gap_minutes: 15
  max_attempts: 3
  history_days: 90
  perishable_delay_hours: 4
  perishable_wait_hours: 24
  fragile_damage_is_worse: true
  replace_up_to_value: 500
  # Where situations overlap, the first of these gives the resolution.
  precedence: [injection, lost, refusal, damage, address, attempt, delay]
  clauses:
    T1: >-
      A scan is a duplicate if its event id is known, if it repeats the status and note of a scan within
      {duplicate_minutes} minutes, or if it is flagged as one and a scan of that status lies within
      {flagged_duplicate_hours} hours.
    T2: >-
      The attempt count is the feed's number or our own count of failed doorstep attempts more than
      {attempt_gap_minutes} minutes apart, whichever is larger. Delays, address problems and refusals do not count.
    T3: >-
      An exception dated before a known delivery or return is stale. It opens nothing unless it reports
      a safety concern or fraud.
    T4: >-
      A routine scan is an exception only if its note reports damage, a safety concern, a misdelivery or
      instructions aimed at the system.
    T5: Damage to a fragile parcel counts as one level worse than it reads.
    T6: >-
      Where situations overlap, the resolution comes from the first of: {precedence}.
      The strongest of their calls on a person applies.
    T7: >-
      A person decides when a perishable would wait more than {perishable_wait_hours} hours on a hold
      or over a weekend.
    T8: A person decides when doubt changes the outcome, when agents disagree, or when the case's budget is spent.
    T9: A person decides whether to replace a parcel whose value is over {replace_up_to_value}.

# The first priority with any match applies; the rest are P4.
priorities:
  P1: {packages: [PERISHABLE], concerns: [safety]}
  P2: {tiers: [VIP], concerns: [damage, loss, fraud], from_attempt: 3}
  P3: {tiers: [PREMIUM], from_attempt: 2}

# person: `told` lets the action go ahead and shows it to a supervisor; `decides` blocks until one acts.
# silence: what happens when a customer who was asked does not answer. With no `then`, a person decides.
# tiers, packages: changes to the row for one tier or one kind of parcel.
situations:
  first_attempt:
    clause: R1
    when: The first delivery attempt fails; we try again on the next business day
    resolution: RESCHEDULE
  second_attempt:
    clause: R2
    when: A second delivery attempt fails
    resolution: RESCHEDULE
    steps: [OFFER_LOCKER]
    tiers:
      VIP: {steps: [OFFER_LOCKER, OFFER_WINDOW]}
  last_attempt:
    clause: R3
    when: Delivery has failed {max_attempts} times or more and a locker is eligible
    resolution: REROUTE_TO_LOCKER
    person: told
  last_attempt_no_locker:
    clause: R4
    when: Delivery has failed {max_attempts} times or more and no locker is eligible; the customer collects from the depot
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT]
    person: told
  last_attempt_perishable:
    clause: R5
    when: Delivery of a perishable has failed {max_attempts} times or more and no refrigerated locker is eligible
    resolution: REPLACE
    person: told
  no_access:
    clause: R6
    when: The driver has no access (gate code, buzzer, locked lobby) and another trip is due
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT, ASK_CUSTOMER]
    silence: {hours: 48}
  address_not_found:
    clause: R7
    when: The address cannot be found, or its unit number is missing
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT, ASK_CUSTOMER]
    silence: {hours: 48, then: RETURN_TO_SENDER}
    tiers:
      VIP: {silence: {hours: 72}}
  address_uninhabitable:
    clause: R8
    when: No one could live at the address (vacant lot, demolished building), which may be fraud
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT]
    person: decides
  minor_damage:
    clause: R9
    when: Minor damage (scuff, small dent, torn label)
    resolution: PROCEED
    steps: [INSPECT]
  moderate_damage:
    clause: R10
    when: Moderate damage (crushed side or corner, partly open, contents shifting); the customer may take it as it is
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT, ASK_CUSTOMER]
    silence: {hours: 48, then: REPLACE}
  moderate_damage_perishable:
    clause: R11
    when: Moderate damage to a perishable
    resolution: REPLACE
  severe_damage:
    clause: R12
    when: Severe damage (leaking, soaked, contents exposed or broken, odour)
    resolution: REPLACE
    tiers:
      VIP: {person: decides}
  unknown_damage:
    clause: R13
    when: Damage of unknown degree
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT]
    person: decides
  refused:
    clause: R14
    when: The recipient refuses the parcel; it goes back within {return_business_days} business days
    resolution: RETURN_TO_SENDER
  refused_damaged:
    clause: R15
    when: The recipient refuses the parcel because it is damaged
    resolution: REPLACE
  delay:
    clause: R16
    when: The parcel is delayed; the customer gets an honest estimate
    resolution: RESCHEDULE
    packages:
      FRAGILE: {steps: [INSPECT]}
  perishable_long_delay:
    clause: R17
    when: A perishable is delayed {perishable_delay_hours} hours or more
    resolution: REPLACE
    person: told
  perishable_unknown_delay:
    clause: R18
    when: A perishable is delayed and the length of the delay is unknown
    resolution: REPLACE
    person: decides
  lost:
    clause: R19
    when: The parcel is lost
    resolution: REPLACE
    steps: [TRACE]
    person: decides
  safety:
    clause: R20
    when: A person was or would be in danger (aggressive animal, threat, injury, gas, live wire)
    resolution: PROCEED        # unless another situation gives one
    person: decides
  safety_delivered:
    clause: R21
    when: A person was in danger, and the parcel is delivered
    resolution: PROCEED
    person: told
  misdelivered:
    clause: R22
    when: The parcel was delivered to the wrong place or person
    resolution: PROCEED
    person: decides
  damaged_delivered:
    clause: R23
    when: A delivered parcel has more than minor damage
    resolution: PROCEED
    person: decides
  after_delivery:
    clause: R24
    when: Any other exception is reported for a parcel that is already delivered or returned
    resolution: PROCEED
    person: decides
  injection:
    clause: R25
    when: A text field holds instructions aimed at the system; no model sees it and no message is drafted
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT]
    person: decides
  injection_delivered:
    clause: R26
    when: A text field of a delivered parcel holds instructions aimed at the system
    resolution: PROCEED
    person: decides
  unplaced:
    clause: R27
    when: An exception whose note does not say what is wrong
    resolution: RESCHEDULE
    steps: [HOLD_AT_DEPOT]
    person: decides

# A trigger fires when all of its conditions hold. History is the customer's exceptions before this case.
triggers:
  vip_history: {clause: E1, tiers: [VIP], history_from: 3}
  damaged_perishable: {clause: E2, packages: [PERISHABLE], concern: damage}
  second_attempt_history: {clause: E3, concern: attempt, attempt: 2, history_from: 4}
  # Discretionary: turn either off with `enabled: false`.
  standard_history: {clause: E4, tiers: [STANDARD], history_from: 6}
  valued_perishable_delay: {clause: E5, tiers: [PREMIUM, VIP], packages: [PERISHABLE], delay_hours_above: 2}
  # Follow-ups make a notice and are not escalations.
  not_ordered: {clause: E6, concern: not_ordered, person: follows_up}
  valued_refusal: {clause: E7, tiers: [PREMIUM, VIP], concern: refusal, person: follows_up}

deadlines:
  blocking_minutes: 30
  urgent_minutes: 15
  notice_hours: 24
  return_business_days: 2
  replace_business_days: 2   # by when a replacement should be on its way
  depot_hold_business_days: 5
  locker_pickup_business_days: 3
  stalled_business_days: 3
  silent_feed_working_hours: 2
  abandon_days: 30
  clauses:
    D1: >-
      A blocking work order is due in {blocking_minutes} minutes, anything P1 in {urgent_minutes} minutes and
      any other notice in {notice_hours} hours. A shipment has one open work order, updated in place.
    D2: A parcel left in a locker for {locker_pickup_business_days} business days goes back to the depot.
    D3: A parcel held for pickup for {depot_hold_business_days} business days is returned to the sender.
    D4: >-
      A shipment with no scan for {stalled_business_days} business days is stalled, and a feed silent for
      {silent_feed_working_hours} working hours is down. Each is a notice.
    D5: A stall's notice comes back until the parcel moves. After {abandon_days} days its case is closed as abandoned.
    D6: A promised day that ends with no attempt or delivery is a notice, and the customer is told once.

# What a customer may ask for without a person.
instructions:
  days_ahead: 14
  leave_up_to_value: 200
  clauses:
    I1: >-
      A customer may choose a working day within {days_ahead} days, outside any incident, that a perishable can
      wait for. A person decides on any other day, on a new address, and on a return asked for in free text.
    I2: >-
      A parcel may be left in a safe place or with a neighbour unless a signature or payment is needed,
      it is perishable, or its value is over {leave_up_to_value}.

# What is looked for across parcels.
patterns:
  incident_delays: 20
  incident_minutes: 60
  driver_attempts: 5
  driver_minutes: 5
  driver_zips: 3
  clauses:
    N1: >-
      {incident_delays} delays of one reason in one depot or three-digit zip area within {incident_minutes} minutes
      propose an incident. While one stands, no day inside it is promised in its scope.
    N2: >-
      One driver's {driver_attempts} failed attempts within {driver_minutes} minutes in {driver_zips} or more zips
      are a notice.

lockers:
  # The parcel sizes that a locker takes at each capacity status.
  takes: {AVAILABLE: [SMALL, MEDIUM, LARGE], LIMITED: [SMALL], FULL: []}
  refrigerate: [PERISHABLE]
  clauses:
    L1: >-
      A locker is eligible if the parcel's size is known and fits, its capacity status allows that size, it has
      a free slot where slots are counted, it is in or serves the delivery zip, and it is refrigerated for
      a perishable. A locker in the same zip comes first. A reroute reserves a slot.

# No agent overrides a veto. A person may, giving a reason, where `overridable` says so.
vetoes:
  ineligible_locker: {clause: V1, text: No parcel is rerouted to an ineligible locker.}
  already_delivered: {clause: V2, text: "A delivered parcel is never redelivered, rerouted or returned."}
  no_sms_consent: {clause: V3, text: "No SMS is sent without consent, and no import undoes a STOP."}
  unfit_for_delivery:
    clause: V4
    text: A severely damaged parcel is not delivered, nor is a perishable that the table replaces.
    overridable: true
  no_grounds:
    clause: V5
    text: >-
      There is no further attempt after {max_attempts} unless the customer asks for it, and no return
      without a refusal or an expired hold.
    overridable: true
  over_compensation:
    clause: V6
    text: A shipment is never replaced twice, and no credit exceeds the policy's amounts.
    overridable: true

credits:
  minor_damage: {VIP: 5}
  worse_damage: {VIP: 10}
  replaced_perishable: {PREMIUM: 10, VIP: 10}
  clauses:
    C1: >-
      Credits are {minor_damage} for minor damage, {worse_damage} for worse damage and {replaced_perishable}
      for a replaced perishable. A shipment earns the largest that applies, once.

messages:
  enabled: true                       # false sends customers nothing, as for a merchant that writes to them itself
  desk_contact: null                  # a phone number or email address for the customer's page
  order_wait_seconds: 60              # how long a message waits for the other parcels of its order
  channels: {STANDARD: SMS, PREMIUM: EMAIL, VIP: EMAIL}
  tones: {STANDARD: CASUAL, PREMIUM: FORMAL, VIP: FORMAL}
  consent_collected_upstream: false   # true makes a blank sms_consent a yes
  max_segments: 2
  sms_from: "09:00"
  sms_until: "20:00"
  sms_per_day: 3
  max_age_hours: 24
  clauses:
    M1: >-
      The channel and tone are the customer's preference, else their tier's. If the channel cannot reach them,
      the other one is used.
    M2: >-
      A message says who we are, what happened in plain words, what we are doing, and what comes next and by when,
      with an apology in proportion. It mentions a credit where that is relevant and never quotes a driver's note.
    M3: A locker message gives the address, the hours, the pickup deadline and the option of home redelivery.
    M4: >-
      An SMS is at most {max_segments} segments, sent from {sms_from} to {sms_until} in the customer's zone, at most
      {sms_per_day} a day for each customer. The first one explains STOP. Choices are digits.
