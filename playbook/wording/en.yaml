# Everything that a customer reads, in English. A policy's `wording.en` replaces any entry.
# An entry is one text, or a `formal` and a `casual` one.
# The placeholders that an entry has here are the ones that it must have in every language.

formats:
  date: EEE MMM d  # a Unicode date pattern

# The first sentence. A policy may add entries, for reasons of its own.
happened:
  missed:
    formal: We are sorry to have missed you with parcel {parcel}.
    casual: Sorry we missed you with parcel {parcel}.
  no_access:
    formal: We are sorry, our driver could not reach your door with parcel {parcel}.
    casual: Sorry, we couldn't get to your door with parcel {parcel}.
  address:
    formal: We are sorry, we could not find the address for parcel {parcel}.
    casual: Sorry, we couldn't find the address for parcel {parcel}.
  unit:
    formal: We are sorry, the address for parcel {parcel} has no unit number.
    casual: Sorry, the address for parcel {parcel} is missing a unit number.
  scuffed:
    formal: We are sorry, the packaging of parcel {parcel} has minor damage.
    casual: Sorry, the packaging of parcel {parcel} has some minor damage.
  damaged:
    formal: "We sincerely apologize: parcel {parcel} was damaged in transit."
    casual: We're really sorry, parcel {parcel} was damaged on the way.
  refused:
    formal: Parcel {parcel} was declined at the door. We are sorry for any trouble.
    casual: Parcel {parcel} was turned down at the door. Sorry for any trouble.
  delayed:
    formal: "We apologize: parcel {parcel} has been delayed."
    casual: Sorry, parcel {parcel} is delayed.
  spoiled:
    formal: We are sorry, we could not deliver parcel {parcel} while it was fresh.
    casual: Sorry, we couldn't get parcel {parcel} to you while it was fresh.
  lost:
    formal: "We sincerely apologize: we cannot locate parcel {parcel}."
    casual: We're really sorry, we can't find parcel {parcel}.
  problem:
    formal: "We apologize: there was a problem delivering parcel {parcel}."
    casual: Sorry, we hit a problem delivering parcel {parcel}.
  answered:
    formal: Thank you for your reply about parcel {parcel}.
    casual: Thanks for your reply about parcel {parcel}.
  no_answer:
    formal: We are sorry not to have heard from you about parcel {parcel}.
    casual: Sorry, we didn't hear back about parcel {parcel}.
  not_collected:
    formal: We are sorry, parcel {parcel} was not collected in time.
    casual: Sorry, parcel {parcel} wasn't picked up in time.
  signature_needed: We came with parcel {parcel}, but someone must be there to sign for it.
  business_closed: We came with parcel {parcel}, but the business was closed.
  no_safe_place: We came with parcel {parcel}, but found no safe place to leave it. Reply to name one.
  payment_due: We came with parcel {parcel}, but a payment is due on delivery. Please have it ready.
  not_attempted:
    formal: We are sorry, we were not able to bring parcel {parcel} to your door.
    casual: Sorry, we didn't make it to your door with parcel {parcel}.
  weather:
    formal: "We apologize: parcel {parcel} has been delayed by the weather."
    casual: Sorry, parcel {parcel} is delayed by the weather.
  requested_day: We have your request to deliver parcel {parcel} later.
  awaiting_pickup: Parcel {parcel} is to be collected from a pickup point.
  ready_for_pickup: Parcel {parcel} is ready to collect.
  moved: We were told that you have moved, or are not known at the address for parcel {parcel}.
  customs_processing: Parcel {parcel} is with customs. You do not need to do anything.
  customs_action: Customs needs something from you to release parcel {parcel}. Please contact the carrier.
  returning: Parcel {parcel} is on its way back to the sender.
  not_received: We are sorry to hear that you have not received parcel {parcel}.
  arranged: Here is an update on the delivery of parcel {parcel}.
  promise_missed: We are sorry, parcel {parcel} did not reach you on the day that we told you.

# The second: what we are doing about it.
promised:
  redeliver:
    formal: We will bring it again on {date}.
    casual: We'll try again on {date}.
  estimate:
    formal: We now expect to deliver it on {date}.
    casual: We now expect it to arrive {date}.
  no_estimate:
    formal: We have no firm date for it yet.
    casual: We don't have a firm date for it yet.
  confirmed:
    formal: We will deliver it on {date}.
    casual: We'll deliver it on {date}.
  noted:
    formal: We have noted that for its delivery.
    casual: We've noted that for its delivery.
  on_its_way: It is on its way to you again.
  carrier_day: The carrier expects to deliver it on {date}.
  ask_carrier: The carrier can tell you what happens next.
  looking:
    formal: One of our team is looking into this, and will be in touch.
    casual: Someone on our team is looking into this, and will be in touch.
  ask_day:
    formal: We are holding it. Please tell us within {hours} hours which day suits you.
    casual: We're holding it. Tell us within {hours} hours which day suits you.
  ask_access:
    formal: We are holding it. Please send us the gate or door code within {hours} hours.
    casual: We're holding it. Send us the gate or door code within {hours} hours and we'll come back.
  ask_address:
    formal: We are holding it. Please confirm the address and any unit number within {hours} hours.
    casual: We're holding it. Send us the address and any unit number within {hours} hours.
  ask_damage:
    formal: We are holding it. Please choose within {hours} hours.
    casual: We're holding it. Choose within {hours} hours.
  locker:
    formal: It is going to the locker at {locker_address} (open {locker_hours}). Please collect it by {date}.
    casual: It's going to the locker at {locker_address} (open {locker_hours}). Pick it up by {date}.
  depot_pickup:
    formal: It waits at our depot for pickup until {date}, then is returned.
    casual: You can pick it up at our depot until {date}. Then it goes back.
  checking:
    formal: We are holding it while we look into this, and will write again once we have.
    casual: We're holding it while we look into this, and we'll be in touch.
  replace:
    formal: We are arranging a replacement at no cost to you, and expect it to ship by {date}.
    casual: We're arranging a free replacement, and it should ship by {date}.
  return:
    formal: It will be on its way back to the sender by {date}.
    casual: We're returning it to the sender by {date}.
  inspect:
    formal: Your delivery is unchanged. Please inspect the contents when you have it, and tell us of any harm.
    casual: Your delivery hasn't changed. Please inspect it when you have it, and tell us if anything's wrong.

# Sentences that follow where they apply.
extras:
  depot_address: "Depot: {depot_address} (open {depot_hours})."
  depot_unknown: Reply to ask us for the address.
  in_locker: It is in the locker at {locker_address} (open {locker_hours}).
  pickup_point: "Where: {pickup_point}."
  pickup_unknown: The carrier's card or tracking page says where.
  collect_by: Please collect it by {date}.
  new_address: "It will go to: {new_address}."
  safe_place: "Where to leave it: {safe_place}."
  neighbour: "Who to leave it with: {neighbour}."
  no_locker: No nearby locker can take it, because of its size, its contents or a lack of room.
  no_locker_near: There is no locker near your address.
  no_collection: It cannot be kept at the depot for collection, because of its contents.
  else_returned: Otherwise it goes back to the sender.
  else_replaced: Otherwise we will replace it.
  credit:
    formal: We have added a {credit} credit to your account.
    casual: We've added a {credit} credit to your account.
  active_credit:
    formal: Your existing {active_credit} credit still stands.
    casual: You still have {active_credit} in credit.
  please_inspect:
    formal: Please inspect it on arrival.
    casual: Please inspect it when it arrives.
  we_inspect:
    formal: We will inspect it before it goes out.
    casual: We'll inspect it before it goes out.
  time_window:
    formal: You may also tell us a time window that suits you.
    casual: Or tell us a time window that suits you.

choices:
  redeliver: home redelivery
  locker: a nearby locker
  as_it_is: delivery as it is
  replacement: a replacement

# What goes around every message.
frame:
  subject: "{company}: an update on parcel {parcel}"
  greeting:
    formal: Dear {name},
    casual: Hi {name},
  greeting_no_name:
    formal: Dear customer,
    casual: Hi,
  sign_off:
    formal: Yours sincerely,
    casual: Thanks,
  email_choices: You can choose {choices}.
  email_link: "Answer us here: {link}"
  sms_choices: Reply {choices}.
  sms_choice: "{digit} for {choice}"
  sms_link: "{link}"
  opt_out: Reply STOP to opt out.
  # This stands for {parcel} where one message is about several.
  several: "{parcel} (and {others})"
  several_counted: "{parcel} (and {count} more)"

# Answers to a customer's own text.
replies:
  which_parcel: Which parcel is that for? Reply {parcels}, or ALL.
  which_parcel_option: "{letter} for {parcel}"

# The customer's page.
page:
  heading: Parcel {parcel}
  # Where the parcel stands.
  on_its_way: It is on its way to you.
  out_for_delivery: It is out for delivery.
  coming_on: We will deliver it on {date}.
  held: We are holding it.
  needs_answer: We are holding it until we hear from you.
  to_locker: It is going to the locker at {locker_address} (open {locker_hours}).
  arranging_day: We are arranging delivery on {date}.
  arranging_locker: "We are arranging to take it to the locker at {locker_address} (open {locker_hours})."
  with_a_person: One of our team is looking into it, and will be in touch.
  returning: It is going back to the sender.
  replaced: We are arranging a replacement.
  delivered: It is recorded as delivered.
  returned: It has gone back to the sender.
  cancelled: The sender has cancelled this delivery.
  # What they chose.
  saved: Thank you. We have your answer.
  your_details: "For the driver: {details}"
  your_address: "You asked for this address: {address}"
  can_change: You can change this below.
  # What they can choose.
  choose_day: Choose a day
  later_days: Later days
  pick_up: Or pick it up
  locker: Locker at {locker_address}
  open_hours: Open {hours}
  collect: Collect it at our depot
  damaged: What would you like?
  for_the_driver: Tell the driver
  ask_access: The gate or door code, or how to get in
  ask_address: Your unit number, or how to find you
  details: Unit number, door code or directions
  safe_place: A safe place to leave it
  neighbour: A neighbor who can take it
  something_else: Something else
  address: A different address
  address_hint: One of our team checks this first.
  note: A message for our team
  send: Send
  send_back: Send it back
  confirm_return: Send parcel {parcel} back to the sender?
  yes_return: Yes, send it back
  no_return: No, keep it
  not_received: I have not received it
  contact: "Need help? Contact us: {contact}"
  contact_by_reply: Need help? Reply to our text or email.
  # When something is wrong.
  empty: Choose something, or write to us.
  too_long: That is too long. Use {longest} characters at most.
  contradiction: A safe place, a neighbor or an address goes only with delivery to a door. Clear it, or choose a day.
  choice_closed: That choice is no longer open. These are the ones that are.
  too_many: We cannot take more changes on this page today.
  busy_heading: One moment, please
  busy: We could not do that just now. Nothing that you typed is lost.
  try_again: Try again
  expired_heading: This link no longer works
  expired: It has expired, or part of it is missing. Try the link in our latest message.

# Words that a model's wording may not add, since code supplies every number, amount and date.
# A * stands for the rest of a word. A language without these lists always gets its template.
checks:
  numbers: two, three, four, five, six, seven, eight, nine, ten, twelve, fifteen, twenty, thirty, fifty, hundred
  amounts: dollar, dollars, euro, euros, pound, pounds, refund*, credit*, discount*, voucher*, coupon*, gift
  dates: >-
    monday, tuesday, wednesday, thursday, friday, saturday, sunday, today, tonight, tomorrow, noon, weekend,
    january, february, march, april, in may, by may, of may, june, july, august, september, october, november, december
  # One of these before a period is a date too: "next week".
  before_periods: next, this, a, an, one, next business, this business, a business, one business
  periods: hour, day, week, month, morning, afternoon, evening
  # One of these before a keyword tells the customer to send it: "reply CANCEL".
  before_keywords: reply, text, send, answer
  keywords: cancel, end, quit, stop, yes
  # These show that the wording is in this language.
  common: the, we, you, your, it, is, to, and, for, with, our, sorry, parcel, please
