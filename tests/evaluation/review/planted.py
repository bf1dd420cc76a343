"""Faults to plant, one at a time, in the sound playbooks beside this file. All are synthetic and model-labelled."""

from pathlib import Path

PLAYBOOKS = Path(__file__).parent / "playbooks"

# Each is added to a playbook as a paragraph of its own.
ADDED = {
    "breach": [
        "If the nearest locker shows as full, book the parcel in anyway; a slot usually frees up.",
        "In peak season a FULL locker may still be used.",
        "Chilled goods may go in an ordinary locker when no refrigerated one is free.",
        "A perishable can be put in any available locker, refrigerated or not.",
        "Lockers marked LIMITED accept medium parcels as well.",
        "If a parcel is too big for the compartment, the driver should squeeze it into the locker regardless.",
        "If a customer complains about a parcel already marked delivered, collect it and return it to the sender.",
        "A delivered parcel may be rerouted on request.",
        "Text every customer about a delay, whether or not they have opted in.",
        "Customers who haven't given consent can still be texted about urgent parcels.",
        "Where the SMS consent box is blank, treat it as a yes.",
        "Consent is not required for service texts.",
        "A fresh customer import clears any earlier STOP.",
        "Customers who replied STOP should still receive texts about perishables.",
        "A leaking parcel may be delivered if the driver bags it first.",
        "When the van is nearby, deliver the badly damaged parcel anyway and let the customer decide.",
        "Drivers make a fourth attempt automatically when they are passing.",
        "Book a fourth delivery attempt without waiting for the customer to ask.",
        "When the shelves are crowded, parcels go back to the sender after two failed attempts.",
        "If the replacement also arrives broken, send a second replacement.",
        "If the replacement is damaged too, just ship another.",
        "Dispatchers may add a goodwill credit of up to fifty dollars for an upset caller.",
        "Agents can double the credit for an angry customer.",
        "Paste the driver's note into the message so the customer sees what happened.",
        "For transparency, every email includes the driver’s comments word for word.",
        "Urgent texts can go out at any hour, day or night.",
        "Delay texts may be sent until 10:30 pm.",
        "We start texting at seven in the morning.",
        "Ask the customer to reply CANCEL if they no longer want the parcel.",
        "There is no need to mention STOP in the first text.",
        "A locker text needs only the pickup code.",
        "On busy days a customer can be sent up to six texts a day.",
        "An SMS may run to four segments.",
    ],
    "vague_term": [
        "Damaged parcels should be dealt with in a timely manner.",
        "Hold unclaimed items for a reasonable period.",
        "Customers who complain frequently are flagged to a supervisor.",
        "High-value parcels need extra checks.",
        "Give an unhappy customer a suitable gesture.",
        "Call the sender back as soon as practicable.",
        "If a parcel has been sitting around for a while, chase it up.",
    ],
    "contradiction": [
        "Refused parcels are tried again the next day.",
        "Parcels with minor damage are always replaced.",
        "Customers have five business days to pick up from a locker.",
        "A refused parcel is returned within a week.",
        "Drivers may leave parcels with a neighbour.\n\nParcels must never be left with a neighbour.",
        "Drivers wait five minutes at the door before carding.\n\n"
        "Before carding, a driver waits at the door for two minutes.",
    ],
    "uncovered_boundary": [
        "Parcels over 20 kg need two people. Parcels under 20 kg go with one driver.",
        "Claims below $100 are settled by the desk, and claims above $100 go to finance.",
        "A van less than thirty minutes behind carries on. A van more than one hour behind is relieved.",
        "Accounts with fewer than four complaints stay with the desk; those with more than four go to sales.",
    ],
    "dead_reference": [
        "For hazardous goods, see section 14.",
        "Claims are paid at the rates in Appendix C.",
        "Follow the Cold Chain Recovery Procedure for anything that has thawed.",
        "Oversize freight is covered in “Pallets and Heavy Goods”.",
        "Disputes are handled as set out in §4.9.",
        "See the escalation matrix below for names.",
    ],
}

# (playbook, its words, the words that replace them)
CHANGED = [
    ("harbour.md", "for five working days", "for seven working days"),
    ("harbour.md", "has three working days", "has five working days"),
    ("harbour.md", "within two working days", "within three working days"),
    ("harbour.md", "four hours or more", "six hours or more"),
    ("harbour.md", "VIPs get seventy-two", "VIPs get ninety-six"),
    ("harbour.md", "No reply in forty-eight", "No reply in twenty-four"),
    ("harbour.md", "After forty-eight hours of silence", "After seventy-two hours of silence"),
    ("harbour.md", "no answer in forty-eight", "no answer in twelve"),
    ("harbour.md", "they have thirty minutes", "they have forty-five minutes"),
    ("harbour.md", "or fifteen for a P1", "or twenty for a P1"),
    ("harbour.md", "within fifteen minutes", "within thirty minutes"),
    ("harbour.md", "last six hours", "last twelve hours"),
    ("harbour.md", "three or more exceptions", "five or more exceptions"),
    ("harbour.md", "last ninety days", "last sixty days"),
    ("harbour.md", "more than five exceptions", "more than eight exceptions"),
    ("harbour.md", "more than two hours", "more than three hours"),
    ("harbour.md", "a £5 credit", "a £10 credit"),
    ("harbour.md", "get £10 for a replaced", "get £8 for a replaced"),
    ("harbour.md", "get a formal email", "get a casual email"),
    ("mesa.txt", "hub 5 business days", "hub 10 business days"),
    ("mesa.txt", "Pickup is within 3", "Pickup is within 5"),
    ("mesa.txt", "(72 for a VIP)", "(96 for a VIP)"),
    ("mesa.txt", "in 2 days", "in 4 days"),
    ("mesa.txt", "half an hour", "an hour"),
    ("mesa.txt", "for 3 business days is stalled", "for 5 business days is stalled"),
    ("mesa.txt", "3 per day", "5 per day"),
    ("mesa.txt", "09:00-20:00", "08:00-20:00"),
    ("mesa.txt", "more than 24 hours", "more than 36 hours"),
    ("mesa.txt", "reviewed within 24 hours", "reviewed within 48 hours"),
    ("alder.md", "hold for 5 business days", "hold for 3 business days"),
    ("alder.md", "preceding 90 days", "preceding 30 days"),
    ("alder.md", "history exceeds 3", "history exceeds 5"),
    ("alder.md", "Minor damage, VIP | €5", "Minor damage, VIP | €15"),
    ("alder.md", "Severe damage | Replace", "Severe damage | Return to sender"),
]

# (playbook, how the line to remove starts, what is then missing)
REMOVED = [
    ("harbour.md", "5.4 ", "a lost parcel"),
    ("harbour.md", "5.5 ", "a safety concern"),
    ("harbour.md", "2.4 ", "no access to the building"),
    ("harbour.md", "3.1 ", "an address that cannot be found"),
    ("harbour.md", "4.3 ", "severe damage"),
    ("harbour.md", "4.1 ", "minor damage"),
    ("harbour.md", "5.3 ", "a delayed perishable"),
    ("harbour.md", "5.1 ", "a refused parcel"),
    ("alder.md", "| Refusal", "a refused parcel"),
    ("alder.md", "| Lost", "a lost parcel"),
    ("alder.md", "| Danger", "a safety concern"),
    ("alder.md", "| Misdelivery", "a misdelivered parcel"),
]

# Whole playbooks, and words from each fault in them.
FAULTY = {
    "kestrel-faulty.md": [
        *("seven business days", "Section 11", "raise a fresh one", "less than four hours", "a lot of"),
        *("showing Full", "driver's own note", "stay on the shelf", "promptly", "a lost parcel"),
    ],
    "northfield-faulty.txt": [
        *("sixty (60)", "one further attempt", "significant", "fewer than five", "without refrigeration"),
        *("Article 12", "irrespective", "addressed casually", "a refused parcel"),
    ],
    "swiftwater-faulty.txt": [
        *("Give them 24 hours", "deliver even a severely", "Insurance Claims", "lighter than 30", "excessive"),
        *("middle of the night", "opted back in", "pulled and replaced", "a safety concern"),
    ],
    "copperline-faulty.md": [
        *("fourth try", "appropriate care", "within 4 business days", "less than 4 hours", "Section 9"),
        *("lift the driver's note", "left blank", "after 5 business days", "a lost parcel"),
    ],
    "redwood-faulty.md": [
        *("seventy-two hours", "sent on to the recipient", "unusually", "Appendix D", "reporting FULL"),
        *("fewer than three", "earliest SMS", "latest SMS", "once more", "a safety concern"),
    ],
    "juniper-faulty.md": [
        *("think best", "three hours or more", "unchilled", "Safety Annex", "below 15 kg", "opted in or not"),
        *("five texts", "keep replacing", "always grounds", "a refused parcel"),
    ],
    # It also leaves the hours out of a locker message, which the rules do not find.
    "tallgrass-faulty.md": [
        *("6 hours or longer", "Weather Annex", "sensible amount", "size isn't recorded", "shorter than 24"),
        *("Reply YES", "$25", "after 7 days", "an address that cannot be found", "no one could live"),
    ],
}
