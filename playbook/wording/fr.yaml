# Everything that a customer reads, in French. A model translated it from en.yaml, and no native speaker has checked it.
# It says "vous" in both tones. A text drops the accents that an SMS cannot carry.

formats:
  date: EEEE d MMMM

happened:
  missed: Désolés de vous avoir manqué pour le colis {parcel}.
  no_access: Désolés, nous n'avons pas pu accéder à votre porte avec le colis {parcel}.
  address: Désolés, nous n'avons pas trouvé l'adresse du colis {parcel}.
  unit: Désolés, il manque le numéro de logement pour le colis {parcel}.
  scuffed: Désolés, l'emballage du colis {parcel} est légèrement endommagé.
  damaged: Toutes nos excuses, le colis {parcel} a été endommagé.
  refused: Le colis {parcel} a été refusé à la porte. Désolés du dérangement.
  delayed: Désolés, le colis {parcel} a du retard.
  spoiled: Désolés, nous n'avons pas pu livrer le colis {parcel} encore frais.
  lost: Toutes nos excuses, nous ne retrouvons pas le colis {parcel}.
  problem: Désolés, la livraison du colis {parcel} a rencontré un problème.
  answered: Merci de votre réponse pour le colis {parcel}.
  no_answer: Désolés, nous sommes sans réponse pour le colis {parcel}.
  not_collected: Désolés, le colis {parcel} n'a pas été retiré à temps.
  signature_needed: Nous sommes passés avec le colis {parcel}, mais il faut une signature.
  business_closed: Nous sommes passés avec le colis {parcel}, mais c'était fermé.
  no_safe_place: Nous n'avons pas trouvé où laisser le colis {parcel}. Indiquez-nous un endroit.
  payment_due: Un paiement est à régler à la remise du colis {parcel}. Merci de le préparer.
  not_attempted: Désolés, nous n'avons pas pu passer avec le colis {parcel}.
  weather: Désolés, le colis {parcel} est retardé par la météo.
  requested_day: Nous avons bien votre demande de livrer le colis {parcel} plus tard.
  awaiting_pickup: Le colis {parcel} est à retirer dans un point de retrait.
  ready_for_pickup: Le colis {parcel} peut être retiré.
  moved: On nous dit que vous n'habitez pas, ou plus, à l'adresse du colis {parcel}.
  customs_processing: Le colis {parcel} est en douane. Vous n'avez rien à faire.
  customs_action: La douane a besoin de vous pour libérer le colis {parcel}. Contactez le transporteur.
  returning: Le colis {parcel} retourne à l'expéditeur.
  not_received: Nous regrettons que vous n'ayez pas reçu le colis {parcel}.
  promise_missed: Désolés, le colis {parcel} n'est pas arrivé le jour annoncé.
  arranged: Voici du nouveau sur la livraison du colis {parcel}.

promised:
  redeliver: Nous repasserons le {date}.
  estimate: Nous pensons désormais le livrer le {date}.
  no_estimate: Nous n'avons pas encore de date ferme.
  confirmed: Nous le livrerons le {date}.
  noted: C'est noté pour sa livraison.
  on_its_way: Il est de nouveau en route.
  carrier_day: Le transporteur prévoit de le livrer le {date}.
  ask_carrier: Le transporteur peut vous indiquer la suite.
  looking: Notre équipe s'en occupe et vous recontactera.
  ask_day: Nous le gardons. Dites-nous sous {hours} h quel jour vous convient.
  ask_access: Nous le gardons. Envoyez-nous le code d'accès sous {hours} h.
  ask_address: Nous le gardons. Envoyez-nous l'adresse complète sous {hours} h.
  ask_damage: Nous le gardons. Choisissez sous {hours} h.
  locker: Il part à la consigne {locker_address} ({locker_hours}). Retrait jusqu'au {date}.
  depot_pickup: Retirez-le à notre dépôt jusqu'au {date}. Ensuite, il sera renvoyé.
  checking: Nous le gardons le temps de vérifier, et vous recontacterons.
  replace: Nous préparons un remplacement gratuit, qui devrait partir d'ici le {date}.
  return: Il repartira chez l'expéditeur d'ici le {date}.
  inspect: La livraison ne change pas. Vérifiez-le à réception et signalez-nous tout dommage.

extras:
  depot_address: "Dépôt : {depot_address} ({depot_hours})."
  depot_unknown: Demandez-nous l'adresse.
  in_locker: Il est à la consigne {locker_address} ({locker_hours}).
  pickup_point: "Lieu : {pickup_point}."
  pickup_unknown: Le lieu figure sur l'avis ou le suivi du transporteur.
  collect_by: Retrait jusqu'au {date}.
  new_address: "Il ira à : {new_address}."
  safe_place: "Où le laisser : {safe_place}."
  neighbour: "À qui le laisser : {neighbour}."
  no_locker: Aucune consigne proche ne peut le prendre, en raison de sa taille, de son contenu ou du manque de place.
  no_locker_near: Il n'y a pas de consigne près de chez vous.
  no_collection: En raison de son contenu, il ne peut pas attendre au dépôt.
  else_returned: Sinon, il sera renvoyé.
  else_replaced: Sinon, nous le remplacerons.
  credit: Votre compte est crédité de {credit}.
  active_credit: Votre avoir de {active_credit} reste valable.
  please_inspect: Merci de le vérifier à son arrivée.
  we_inspect: Nous le vérifierons avant son départ.
  time_window: Vous pouvez aussi nous indiquer un créneau.

choices:
  redeliver: le domicile
  locker: une consigne
  as_it_is: le recevoir tel quel
  replacement: un remplacement

frame:
  subject: "{company} : des nouvelles du colis {parcel}"
  greeting: Bonjour {name},
  greeting_no_name:
    formal: Madame, Monsieur,
    casual: Bonjour,
  sign_off:
    formal: Cordialement,
    casual: Merci,
  email_choices: "Au choix : {choices}."
  email_link: "Répondez-nous ici : {link}"
  sms_choices: Répondez {choices}.
  sms_choice: "{digit} pour {choice}"
  sms_link: "{link}"
  opt_out: "Désinscription : STOP."
  several: "{parcel} (et {others})"
  several_counted: "{parcel} (et {count} de plus)"

replies:
  which_parcel: Pour quel colis ? Répondez {parcels}, ou TOUS.
  which_parcel_option: "{letter} pour {parcel}"

page:
  heading: Colis {parcel}
  on_its_way: Il est en route.
  out_for_delivery: Il est en cours de livraison.
  coming_on: Nous le livrerons le {date}.
  held: Nous le gardons.
  needs_answer: Nous le gardons en attendant votre réponse.
  to_locker: "Il part à la consigne {locker_address} (horaires : {locker_hours})."
  arranging_day: Nous organisons la livraison pour le {date}.
  arranging_locker: "Nous organisons son envoi à la consigne {locker_address} (horaires : {locker_hours})."
  with_a_person: Notre équipe s'en occupe et vous recontactera.
  returning: Il retourne à l'expéditeur.
  replaced: Nous préparons un remplacement.
  delivered: Il est enregistré comme livré.
  returned: Il a été renvoyé à l'expéditeur.
  cancelled: L'expéditeur a annulé cette livraison.
  saved: Merci. Nous avons bien votre réponse.
  your_details: "Pour le livreur : {details}"
  your_address: "Vous avez demandé cette adresse : {address}"
  can_change: Vous pouvez modifier cela ci-dessous.
  choose_day: Choisissez un jour
  later_days: Autres jours
  pick_up: Ou retirez-le
  locker: Consigne {locker_address}
  open_hours: "Horaires : {hours}"
  collect: Le retirer à notre dépôt
  damaged: Que préférez-vous ?
  for_the_driver: Indications pour le livreur
  ask_access: Le code de la porte, ou comment entrer
  ask_address: Votre numéro de logement, ou comment vous trouver
  details: Numéro de logement, code ou indications
  safe_place: Un endroit sûr où le laisser
  neighbour: Un voisin qui peut le prendre
  something_else: Autre chose
  address: Une autre adresse
  address_hint: Notre équipe la vérifie d'abord.
  note: Un message pour notre équipe
  send: Envoyer
  send_back: Le renvoyer
  confirm_return: Renvoyer le colis {parcel} à l'expéditeur ?
  yes_return: Oui, le renvoyer
  no_return: Non, je le garde
  not_received: Je ne l'ai pas reçu
  contact: "Besoin d'aide ? Contactez-nous : {contact}"
  contact_by_reply: Besoin d'aide ? Répondez à notre SMS ou à notre e-mail.
  empty: Faites un choix, ou écrivez-nous.
  too_long: C'est trop long. Utilisez {longest} caractères au plus.
  contradiction: Un endroit sûr, un voisin ou une adresse ne vaut que pour une livraison à domicile. Effacez-le, ou choisissez un jour.
  choice_closed: Ce choix n'est plus possible. Voici ceux qui restent.
  too_many: Nous ne pouvons plus prendre de changement sur cette page aujourd'hui.
  busy_heading: Un instant, s'il vous plaît
  busy: Nous n'avons pas pu le faire à l'instant. Rien de ce que vous avez saisi n'est perdu.
  try_again: Réessayer
  expired_heading: Ce lien ne fonctionne plus
  expired: Il a expiré ou il est incomplet. Essayez le lien de notre dernier message.

checks:
  numbers: deux, trois, quatre, cinq, six, sept, huit, dix, douze, quinze, vingt, trente, cinquante, cent
  amounts: dollar*, euro, euros, rembours*, crédit*, un avoir, votre avoir, réduction*, bon d'achat, coupon*, cadeau*
  dates: >-
    lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche, aujourd'hui, demain, midi, week-end, semaine prochaine,
    mois prochain, janvier, février, mars, avril, mai, juin, juillet, août, septembre, octobre, novembre, décembre
  before_periods: prochain, prochaine, ce, cet, cette, un, une
  periods: heure, jour, journée, semaine, mois, matin, soir
  before_keywords: répondez, répondre, envoyez, écrivez, tapez
  keywords: cancel, end, quit, stop, yes, annuler, arrêt, fin
  common: nous, vous, votre, est, et, pour, avec, notre, colis, désolés, avons, pas, du, merci
