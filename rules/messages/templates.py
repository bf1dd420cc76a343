"""The reviewed wording. Each pair is formal, then casual."""

from playbook.vocabulary import Tone
from rules.messages.script import Cause, Choice, Promise, Script

Pair = tuple[str, str]

_HAPPENED: dict[Cause, Pair] = {
    Cause.MISSED: (
        "We are sorry to have missed you with parcel {parcel}.",
        "Sorry we missed you with parcel {parcel}.",
    ),
    Cause.NO_ACCESS: (
        "We are sorry, our driver could not reach your door with parcel {parcel}.",
        "Sorry, we couldn't get to your door with parcel {parcel}.",
    ),
    Cause.ADDRESS: (
        "We are sorry, we could not find the address for parcel {parcel}.",
        "Sorry, we couldn't find the address for parcel {parcel}.",
    ),
    Cause.UNIT: (
        "We are sorry, the address for parcel {parcel} has no unit number.",
        "Sorry, the address for parcel {parcel} is missing a unit number.",
    ),
    Cause.SCUFFED: (
        "We are sorry, the packaging of parcel {parcel} has minor damage.",
        "Sorry, the packaging of parcel {parcel} has some minor damage.",
    ),
    Cause.DAMAGED: (
        "We sincerely apologize: parcel {parcel} was damaged in transit.",
        "We're really sorry, parcel {parcel} was damaged on the way.",
    ),
    Cause.REFUSED: (
        "Parcel {parcel} was declined at the door. We are sorry for any trouble.",
        "Parcel {parcel} was turned down at the door. Sorry for any trouble.",
    ),
    Cause.DELAYED: (
        "We apologize: parcel {parcel} has been delayed.",
        "Sorry, parcel {parcel} is delayed.",
    ),
    Cause.SPOILED: (
        "We are sorry, we could not deliver parcel {parcel} while it was fresh.",
        "Sorry, we couldn't get parcel {parcel} to you while it was fresh.",
    ),
    Cause.LOST: (
        "We sincerely apologize: we cannot locate parcel {parcel}.",
        "We're really sorry, we can't find parcel {parcel}.",
    ),
    Cause.PROBLEM: (
        "We apologize: there was a problem delivering parcel {parcel}.",
        "Sorry, we hit a problem delivering parcel {parcel}.",
    ),
    Cause.ANSWERED: (
        "Thank you for your reply about parcel {parcel}.",
        "Thanks for your reply about parcel {parcel}.",
    ),
    Cause.NO_ANSWER: (
        "We are sorry not to have heard from you about parcel {parcel}.",
        "Sorry, we didn't hear back about parcel {parcel}.",
    ),
    Cause.NOT_COLLECTED: (
        "We are sorry, parcel {parcel} was not collected in time.",
        "Sorry, parcel {parcel} wasn't picked up in time.",
    ),
}

_PROMISED: dict[Promise, Pair] = {
    Promise.REDELIVER: ("We will bring it again on {date}.", "We'll try again on {date}."),
    Promise.ESTIMATE: ("We now expect to deliver it on {date}.", "We now expect it to arrive {date}."),
    Promise.NO_ESTIMATE: (
        "We have no firm date yet, and aim to deliver it on {date}.",
        "We don't have a firm date yet, but we're aiming for {date}.",
    ),
    Promise.ASK_ACCESS: (
        "We are holding it. Please send us the gate or door code within {hours} hours.",
        "We're holding it. Send us the gate or door code within {hours} hours and we'll come back.",
    ),
    Promise.ASK_ADDRESS: (
        "We are holding it. Please confirm the address and any unit number within {hours} hours.",
        "We're holding it. Send us the address and any unit number within {hours} hours.",
    ),
    Promise.ASK_DAMAGE: (
        "We are holding it. Please tell us your choice within {hours} hours.",
        "We're holding it. Tell us what you'd like within {hours} hours.",
    ),
    Promise.LOCKER: (
        "It is going to the locker at {locker_address} (open {locker_hours}). Please collect it by {date}.",
        "It's going to the locker at {locker_address} (open {locker_hours}). Pick it up by {date}.",
    ),
    Promise.DEPOT_PICKUP: (
        "We will hold it at our depot for pickup until {date}, then return it to the sender.",
        "You can pick it up at our depot until {date}. After that it goes back to the sender.",
    ),
    Promise.CHECKING: (
        "We are holding it at our depot while we look into this, and will write again once we have.",
        "We're holding it at our depot while we look into this, and we'll be in touch.",
    ),
    Promise.REPLACE: (
        "We are arranging a replacement at no cost to you, and expect it to ship by {date}.",
        "We're arranging a free replacement, and it should ship by {date}.",
    ),
    Promise.RETURN: (
        "It will be on its way back to the sender by {date}.",
        "We're returning it to the sender by {date}.",
    ),
    Promise.INSPECT: (
        "Your delivery is unchanged. Please inspect the contents when you have it, and tell us of any harm.",
        "Your delivery hasn't changed. Please inspect it when you have it, and tell us if anything's wrong.",
    ),
}

GREETING: Pair = ("Dear {name},", "Hi {name},")
GREETING_NO_NAME: Pair = ("Dear customer,", "Hi,")
SIGN_OFF: Pair = ("Yours sincerely,", "Thanks,")
CREDIT: Pair = ("We have added a {credit} credit to your account.", "We've added a {credit} credit to your account.")
ACTIVE_CREDIT: Pair = (
    "Your existing {active_credit} credit still stands.",
    "You still have {active_credit} in credit.",
)
ALSO_INSPECT: Pair = ("Please inspect it on arrival.", "Please inspect it when it arrives.")
WE_INSPECT: Pair = ("We will inspect it before it goes out.", "We'll inspect it before it goes out.")
TIME_WINDOW: Pair = ("You may also tell us a time window that suits you.", "Or tell us a time window that suits you.")
ELSE_RETURNED = "Otherwise it goes back to the sender."
ELSE_REPLACED = "Otherwise we will replace it."
OPT_OUT = "Reply STOP to opt out."
SUBJECT = "{company}: an update on parcel {parcel}"

CHOICES = {
    Choice.REDELIVER: "home redelivery",
    Choice.LOCKER: "a nearby locker",
    Choice.AS_IT_IS: "delivery as it is",
    Choice.REPLACEMENT: "a replacement",
}


def in_tone(pair: Pair, tone: Tone) -> str:
    return pair[tone is Tone.CASUAL]


def template_for(script: Script) -> str:
    return f"{in_tone(_HAPPENED[script.cause], script.tone)} {in_tone(_PROMISED[script.promise], script.tone)}"
