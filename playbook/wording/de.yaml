# Everything that a customer reads, in German. A model translated it from en.yaml, and no native speaker has checked it.
# It says "Sie" in both tones. No greeting ends in a comma, which would take the capital from a noun or from "Sie".

formats:
  date: EEE, d. MMMM

happened:
  missed: Leider haben wir Sie mit Paket {parcel} nicht angetroffen.
  no_access: Leider kamen wir mit Paket {parcel} nicht bis zu Ihrer Tür.
  address: Leider haben wir die Adresse für Paket {parcel} nicht gefunden.
  unit: Leider fehlt für Paket {parcel} die Wohnungsnummer.
  scuffed: Leider ist die Verpackung von Paket {parcel} leicht beschädigt.
  damaged: "Es tut uns sehr leid: Paket {parcel} wurde beschädigt."
  refused: Die Annahme von Paket {parcel} wurde verweigert. Entschuldigen Sie die Umstände.
  delayed: Leider verspätet sich Paket {parcel}.
  spoiled: Leider konnten wir Paket {parcel} nicht frisch zustellen.
  lost: "Es tut uns sehr leid: Wir können Paket {parcel} nicht finden."
  problem: Leider gab es bei der Zustellung von Paket {parcel} ein Problem.
  answered: Danke für Ihre Antwort zu Paket {parcel}.
  no_answer: Leider haben wir zu Paket {parcel} nichts von Ihnen gehört.
  not_collected: Leider wurde Paket {parcel} nicht rechtzeitig abgeholt.
  signature_needed: Wir waren mit Paket {parcel} da, aber jemand muss unterschreiben.
  business_closed: Wir waren mit Paket {parcel} da, aber es war geschlossen.
  no_safe_place: Wir fanden keinen sicheren Ort für Paket {parcel}. Nennen Sie uns gern einen.
  payment_due: Für Paket {parcel} ist an der Tür eine Zahlung fällig. Bitte bereithalten.
  not_attempted: Leider haben wir es mit Paket {parcel} nicht zu Ihnen geschafft.
  weather: Leider verspätet sich Paket {parcel} wegen des Wetters.
  requested_day: Wir haben Ihren Wunsch erhalten, Paket {parcel} später zuzustellen.
  awaiting_pickup: Paket {parcel} ist an einer Abholstelle abzuholen.
  ready_for_pickup: Paket {parcel} liegt zur Abholung bereit.
  moved: An der Adresse für Paket {parcel} sind Sie laut Auskunft verzogen oder unbekannt.
  customs_processing: Paket {parcel} ist beim Zoll. Sie müssen nichts tun.
  customs_action: Der Zoll braucht für Paket {parcel} etwas von Ihnen. Bitte wenden Sie sich an den Paketdienst.
  returning: Paket {parcel} geht zurück an den Absender.
  not_received: Es tut uns leid, dass Sie Paket {parcel} nicht erhalten haben.
  promise_missed: Leider kam Paket {parcel} nicht am zugesagten Tag an.
  arranged: Es gibt Neues zur Zustellung von Paket {parcel}.

promised:
  redeliver: Wir kommen am {date} wieder.
  estimate: Es kommt nun voraussichtlich am {date}.
  no_estimate: Einen festen Termin haben wir noch nicht.
  confirmed: Wir liefern es am {date}.
  noted: Wir haben das für die Zustellung notiert.
  on_its_way: Es ist wieder auf dem Weg zu Ihnen.
  carrier_day: Der Paketdienst liefert es voraussichtlich am {date}.
  ask_carrier: Wie es weitergeht, sagt Ihnen der Paketdienst.
  looking: Unser Team kümmert sich darum und meldet sich.
  ask_day: Wir bewahren es auf. Nennen Sie uns binnen {hours} Std. einen Tag.
  ask_access: Wir bewahren es auf. Senden Sie uns binnen {hours} Std. den Türcode.
  ask_address: Wir bewahren es auf. Senden Sie uns binnen {hours} Std. die genaue Adresse.
  ask_damage: Bitte wählen Sie binnen {hours} Std.
  locker: Es geht zur Paketstation {locker_address} ({locker_hours}). Abholung bis {date}.
  depot_pickup: Sie können es bis {date} im Depot abholen. Danach geht es zurück.
  checking: Wir bewahren es auf, prüfen das und melden uns.
  replace: Wir veranlassen kostenlosen Ersatz, Versand voraussichtlich bis {date}.
  return: Es geht bis {date} zurück an den Absender.
  inspect: Die Zustellung bleibt gleich. Bitte prüfen Sie den Inhalt und melden Sie uns Schäden.

extras:
  depot_address: "Depot: {depot_address} ({depot_hours})."
  depot_unknown: Fragen Sie uns nach der Adresse.
  in_locker: Es liegt in der Paketstation {locker_address} ({locker_hours}).
  pickup_point: "Ort: {pickup_point}."
  pickup_unknown: Der Ort steht auf der Karte oder in der Sendungsverfolgung.
  collect_by: Abholung bis {date}.
  new_address: "Es geht an: {new_address}."
  safe_place: "Ablageort: {safe_place}."
  neighbour: "Abgabe: {neighbour}."
  no_locker: Wegen Größe, Inhalt oder Platzmangel kann es keine Paketstation in der Nähe aufnehmen.
  no_locker_near: In Ihrer Nähe gibt es keine Paketstation.
  no_collection: Wegen seines Inhalts kann es nicht im Depot auf Sie warten.
  else_returned: Sonst geht es zurück.
  else_replaced: Sonst ersetzen wir es.
  credit: Wir schreiben Ihnen {credit} gut.
  active_credit: Ihr Guthaben von {active_credit} bleibt bestehen.
  please_inspect: Bitte prüfen Sie es bei Erhalt.
  we_inspect: Wir prüfen es vor der Auslieferung.
  time_window: Sie können uns auch ein Zeitfenster nennen.

choices:
  redeliver: Hauszustellung
  locker: Paketstation
  as_it_is: Lieferung wie es ist
  replacement: Ersatz

frame:
  subject: "{company}: Neues zu Paket {parcel}"
  greeting:
    formal: Guten Tag {name}!
    casual: Hallo {name}!
  greeting_no_name:
    formal: Guten Tag!
    casual: Hallo!
  sign_off:
    formal: Mit freundlichen Grüßen
    casual: Viele Grüße
  email_choices: "Sie haben die Wahl: {choices}."
  email_link: "Hier können Sie uns antworten: {link}"
  sms_choices: Antwort {choices}.
  sms_choice: "{digit} für {choice}"
  sms_link: "{link}"
  opt_out: Abmelden mit STOP.
  several: "{parcel} (und {others})"
  several_counted: "{parcel} (und {count} weitere)"

replies:
  which_parcel: Für welches Paket gilt das? Antworten Sie {parcels} oder ALLE.
  which_parcel_option: "{letter} für {parcel}"

page:
  heading: Paket {parcel}
  on_its_way: Es ist auf dem Weg zu Ihnen.
  out_for_delivery: Es ist in Zustellung.
  coming_on: Wir liefern es am {date}.
  held: Wir bewahren es auf.
  needs_answer: Wir bewahren es auf, bis wir von Ihnen hören.
  to_locker: Es geht zur Paketstation {locker_address} (geöffnet {locker_hours}).
  arranging_day: Wir planen die Zustellung am {date}.
  arranging_locker: "Wir planen die Lieferung zur Paketstation {locker_address} (geöffnet {locker_hours})."
  with_a_person: Unser Team kümmert sich darum und meldet sich.
  returning: Es geht zurück an den Absender.
  replaced: Wir veranlassen Ersatz.
  delivered: Es ist als zugestellt vermerkt.
  returned: Es ist an den Absender zurückgegangen.
  cancelled: Der Absender hat diese Lieferung storniert.
  saved: Danke. Wir haben Ihre Antwort erhalten.
  your_details: "Für die Zustellung: {details}"
  your_address: "Sie haben um diese Adresse gebeten: {address}"
  can_change: Sie können das unten ändern.
  choose_day: Wählen Sie einen Tag
  later_days: Spätere Tage
  pick_up: Oder holen Sie es ab
  locker: Paketstation {locker_address}
  open_hours: Geöffnet {hours}
  collect: Im Depot abholen
  damaged: Was möchten Sie?
  for_the_driver: Hinweise für die Zustellung
  ask_access: Der Türcode, oder wie man hineinkommt
  ask_address: Ihre Wohnungsnummer, oder wie man Sie findet
  details: Wohnungsnummer, Türcode oder Wegbeschreibung
  safe_place: Ein sicherer Ablageort
  neighbour: Nachbarn, die es annehmen können
  something_else: Etwas anderes
  address: Eine andere Adresse
  address_hint: Unser Team prüft sie zuerst.
  note: Eine Nachricht an unser Team
  send: Senden
  send_back: Zurückschicken
  confirm_return: Paket {parcel} an den Absender zurückschicken?
  yes_return: Ja, zurückschicken
  no_return: Nein, behalten
  not_received: Ich habe es nicht erhalten
  contact: "Brauchen Sie Hilfe? So erreichen Sie uns: {contact}"
  contact_by_reply: Brauchen Sie Hilfe? Antworten Sie auf unsere SMS oder E-Mail.
  empty: Wählen Sie etwas aus, oder schreiben Sie uns.
  too_long: Das ist zu lang. Höchstens {longest} Zeichen sind möglich.
  contradiction: Ablageort, Nachbarn und Adresse gelten nur bei Hauszustellung. Leeren Sie das Feld, oder wählen Sie einen Tag.
  choice_closed: Diese Wahl ist nicht mehr möglich. Hier sehen Sie, was noch geht.
  too_many: Heute können wir auf dieser Seite keine weiteren Änderungen annehmen.
  busy_heading: Einen Moment, bitte
  busy: Das hat gerade nicht geklappt. Ihre Eingaben sind nicht verloren.
  try_again: Erneut versuchen
  expired_heading: Dieser Link funktioniert nicht mehr
  expired: Er ist abgelaufen oder unvollständig. Versuchen Sie den Link in unserer letzten Nachricht.

checks:
  numbers: zwei, drei, vier, fünf, sechs, sieben, acht, neun, zehn, zwölf, fünfzehn, zwanzig, dreißig, fünfzig, hundert
  amounts: dollar, euro, erstatt*, rückerstatt*, gutschrift*, guthaben, rabatt*, gutschein*, geschenk*, entschädigung*
  dates: >-
    montag*, dienstag*, mittwoch*, donnerstag*, freitag*, samstag*, sonntag*, heute, morgen, übermorgen, mittag,
    wochenende, januar, februar, märz, april, mai, juni, juli, august, september, oktober, november, dezember
  before_periods: nächste, nächsten, nächster, kommende, kommenden, diese, diesen, dieser, einer, einem, einen, eines
  periods: stunde, tag, tages, werktag, woche, monat, vormittag, nachmittag, abend
  before_keywords: antworten sie, antworten sie mit, senden sie, schreiben sie, antworte, antworte mit
  keywords: cancel, end, quit, stop, stopp, yes, ende, halt, abmelden
  common: wir, sie, ihr, ihnen, ist, und, für, mit, das, der, leider, paket, bitte, nicht
