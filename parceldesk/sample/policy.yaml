# The demo's changes to the default policy. Its merchants are made up.
version: demo
merchants:
  larder:
    company: The Larder
    triage: {perishable_delay_hours: 3}
  pagebound:
    company: Pagebound Books
  tinkershop:
    company: Tinkershop
    credits: {worse_damage: {STANDARD: 5}}
