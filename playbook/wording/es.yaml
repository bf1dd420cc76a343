# Everything that a customer reads, in Spanish. A model translated it from en.yaml, and no native speaker has checked it.
# It says "usted" in both tones. A text drops the accents that an SMS cannot carry.

formats:
  date: EEEE d MMM

happened:
  missed: Sentimos no haberle encontrado para entregar el paquete {parcel}.
  no_access: Lo sentimos, no pudimos llegar a su puerta con el paquete {parcel}.
  address: Lo sentimos, no encontramos la dirección del paquete {parcel}.
  unit: Lo sentimos, falta el número de vivienda del paquete {parcel}.
  scuffed: Lo sentimos, el embalaje del paquete {parcel} tiene daños leves.
  damaged: Lo sentimos mucho, el paquete {parcel} ha sufrido daños.
  refused: El paquete {parcel} fue rechazado en la puerta. Disculpe las molestias.
  delayed: Lo sentimos, el paquete {parcel} lleva retraso.
  spoiled: Lo sentimos, no pudimos entregar fresco el paquete {parcel}.
  lost: Lo sentimos mucho, no localizamos el paquete {parcel}.
  problem: Lo sentimos, hubo un problema al entregar el paquete {parcel}.
  answered: Gracias por su respuesta sobre el paquete {parcel}.
  no_answer: Lo sentimos, no recibimos su respuesta sobre el paquete {parcel}.
  not_collected: Lo sentimos, el paquete {parcel} no se recogió a tiempo.
  signature_needed: Fuimos con el paquete {parcel}, pero alguien debe firmar.
  business_closed: Fuimos con el paquete {parcel}, pero el negocio estaba cerrado.
  no_safe_place: No vimos un lugar seguro para dejar el paquete {parcel}. Puede indicarnos uno.
  payment_due: Fuimos con el paquete {parcel}, pero hay un pago pendiente. Téngalo preparado.
  not_attempted: Lo sentimos, no llegamos a pasar con el paquete {parcel}.
  weather: Lo sentimos, el paquete {parcel} se retrasa por el mal tiempo.
  requested_day: Recibimos su petición de entregar el paquete {parcel} más adelante.
  awaiting_pickup: El paquete {parcel} debe recogerse en un punto de recogida.
  ready_for_pickup: El paquete {parcel} está listo para recoger.
  moved: Nos dicen que se mudó o que no le conocen en la dirección del paquete {parcel}.
  customs_processing: El paquete {parcel} está en la aduana. No tiene que hacer nada.
  customs_action: La aduana necesita algo de usted para liberar el paquete {parcel}. Contacte con el transportista.
  returning: El paquete {parcel} va de vuelta al remitente.
  not_received: Sentimos que no haya recibido el paquete {parcel}.
  promise_missed: Lo sentimos, el paquete {parcel} no llegó el día que le dijimos.
  arranged: Hay novedades sobre la entrega del paquete {parcel}.

promised:
  redeliver: Volveremos el {date}.
  estimate: Ahora esperamos entregarlo el {date}.
  no_estimate: Aún no tenemos una fecha firme.
  confirmed: Lo entregaremos el {date}.
  noted: Lo hemos anotado para la entrega.
  on_its_way: Vuelve a estar en camino.
  carrier_day: El transportista prevé entregarlo el {date}.
  ask_carrier: El transportista puede decirle qué pasará ahora.
  looking: Nuestro equipo lo está revisando y le contactará.
  ask_day: Lo guardamos. Díganos en {hours} horas qué día le conviene.
  ask_access: Lo guardamos. Envíenos el código de acceso en {hours} horas.
  ask_address: Lo guardamos. Envíenos la dirección completa en {hours} horas.
  ask_damage: Lo guardamos. Elija en {hours} horas.
  locker: Va al casillero de {locker_address} ({locker_hours}). Puede recogerlo hasta el {date}.
  depot_pickup: Puede recogerlo en nuestro almacén hasta el {date}. Después se devuelve.
  checking: Lo guardamos mientras lo revisamos, y le escribiremos.
  replace: Preparamos un reemplazo gratuito, que debería salir a más tardar el {date}.
  return: Lo devolveremos al remitente a más tardar el {date}.
  inspect: La entrega no cambia. Revíselo al recibirlo y avísenos si hay daños.

extras:
  depot_address: "Almacén: {depot_address} ({depot_hours})."
  depot_unknown: Pídanos la dirección.
  in_locker: Está en el casillero de {locker_address} ({locker_hours}).
  pickup_point: "Dónde: {pickup_point}."
  pickup_unknown: El aviso o el seguimiento del transportista indica dónde.
  collect_by: Puede recogerlo hasta el {date}.
  new_address: "Irá a: {new_address}."
  safe_place: "Dónde dejarlo: {safe_place}."
  neighbour: "Con quién dejarlo: {neighbour}."
  no_locker: Ningún casillero cercano lo admite, por su tamaño, su contenido o falta de espacio.
  no_locker_near: No hay ningún casillero cerca de su dirección.
  no_collection: Por su contenido, no podemos guardarlo en el almacén para que lo recoja.
  else_returned: Si no, volverá al remitente.
  else_replaced: Si no, lo reemplazaremos.
  credit: Le abonamos {credit} en su cuenta.
  active_credit: Sigue teniendo {active_credit} de saldo.
  please_inspect: Revíselo cuando llegue.
  we_inspect: Lo revisaremos antes de que salga.
  time_window: También puede decirnos qué horario le conviene.

choices:
  redeliver: entrega en casa
  locker: un casillero
  as_it_is: recibirlo así
  replacement: un reemplazo

frame:
  subject: "{company}: novedades del paquete {parcel}"
  greeting:
    formal: "Estimado/a {name}:"
    casual: Hola, {name}.
  greeting_no_name:
    formal: "Estimado/a cliente:"
    casual: Hola.
  sign_off:
    formal: Atentamente,
    casual: Gracias,
  email_choices: Puede elegir {choices}.
  email_link: "Respóndanos aquí: {link}"
  sms_choices: Responda {choices}.
  sms_choice: "{digit} para {choice}"
  sms_link: "{link}"
  opt_out: "Baja: responda STOP."
  several: "{parcel} (y {others})"
  several_counted: "{parcel} (y {count} más)"

replies:
  which_parcel: ¿Para qué paquete es? Responda {parcels}, o TODOS.
  which_parcel_option: "{letter} para {parcel}"

page:
  heading: Paquete {parcel}
  on_its_way: Está en camino.
  out_for_delivery: Está en reparto.
  coming_on: Lo entregaremos el {date}.
  held: Lo tenemos guardado.
  needs_answer: Lo guardamos hasta que nos responda.
  to_locker: "Va al casillero de {locker_address} (horario: {locker_hours})."
  arranging_day: Estamos organizando la entrega para el {date}.
  arranging_locker: "Estamos organizando su envío al casillero de {locker_address} (horario: {locker_hours})."
  with_a_person: Nuestro equipo lo está revisando y le contactará.
  returning: Va de vuelta al remitente.
  replaced: Estamos preparando un reemplazo.
  delivered: Consta como entregado.
  returned: Ha vuelto al remitente.
  cancelled: El remitente ha cancelado esta entrega.
  saved: Gracias. Hemos recibido su respuesta.
  your_details: "Para el repartidor: {details}"
  your_address: "Usted pidió esta dirección: {address}"
  can_change: Puede cambiarlo aquí abajo.
  choose_day: Elija un día
  later_days: Más días
  pick_up: O recójalo usted
  locker: Casillero de {locker_address}
  open_hours: "Horario: {hours}"
  collect: Recogerlo en nuestro almacén
  damaged: ¿Qué prefiere?
  for_the_driver: Indicaciones para el repartidor
  ask_access: El código de la puerta, o cómo entrar
  ask_address: Su número de vivienda, o cómo encontrarle
  details: Número de vivienda, código o indicaciones
  safe_place: Un lugar seguro donde dejarlo
  neighbour: Un vecino que pueda recibirlo
  something_else: Otra cosa
  address: Otra dirección
  address_hint: Nuestro equipo la revisa primero.
  note: Un mensaje para nuestro equipo
  send: Enviar
  send_back: Devolverlo
  confirm_return: ¿Devolver el paquete {parcel} al remitente?
  yes_return: Sí, devolverlo
  no_return: No, lo quiero
  not_received: No lo he recibido
  contact: "¿Necesita ayuda? Contáctenos: {contact}"
  contact_by_reply: ¿Necesita ayuda? Responda a nuestro mensaje o correo.
  empty: Elija una opción o escríbanos.
  too_long: Es demasiado largo. Use {longest} caracteres como máximo.
  contradiction: Un lugar seguro, un vecino o una dirección solo valen para una entrega a domicilio. Bórrelo o elija un día.
  choice_closed: Esa opción ya no está disponible. Estas son las que quedan.
  too_many: Hoy no podemos aceptar más cambios en esta página.
  busy_heading: Un momento, por favor
  busy: No hemos podido hacerlo ahora. No se ha perdido nada de lo que escribió.
  try_again: Reintentar
  expired_heading: Este enlace ya no funciona
  expired: Ha caducado o está incompleto. Pruebe el enlace de nuestro último mensaje.

checks:
  numbers: dos, tres, cuatro, cinco, seis, siete, ocho, nueve, diez, doce, quince, veinte, treinta, cincuenta, cien
  amounts: dólar*, euro, euros, peso, pesos, reembols*, crédito*, saldo, abon*, descuento*, vale, vales, cupón, cupones, regalo*
  dates: >-
    lunes, martes, miércoles, jueves, viernes, sábado, domingo, hoy, mañana, mediodía, fin de semana, semana que viene,
    enero, febrero, marzo, abril, mayo, junio, julio, agosto, septiembre, octubre, noviembre, diciembre
  before_periods: próxima, próximo, siguiente, esta, este, un, una
  periods: hora, día, semana, mes, tarde, noche
  before_keywords: responda, responde, envíe, envía, escriba, escribe, conteste
  keywords: cancel, cancelar, end, quit, stop, yes, baja, alto, parar, fin, salir
  common: el, los, su, lo, del, para, con, por, y, nuestro, sentimos, paquete, hemos, usted, gracias
