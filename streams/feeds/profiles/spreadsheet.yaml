title: Any table with the usual headings

# For each field, its headings from best to worst. Two from one line are a conflict, and the file is refused.
# Case, spaces and punctuation do not matter.
columns:
  shipment_id:
    - [shipment_id, Tracking Number, Tracking No, Tracking Nbr, Tracking Num, Tracking ID, Tracking Code, Tracking,
       Package Tracking Number, Carrier Tracking Number, Waybill, Waybill Number, Waybill No, Air Waybill, Airbill Number,
       AWB, AWB Number, AWB No, Consignment Number, Consignment No, Parcel ID, Parcel Number, Package ID,
       Shipment Number, PRO Number]
    - [Barcode, PIN, PIN Number, Piece ID, Label ID, Label Number, Item ID, Inquiry Number, Shipment, Consignment]
  timestamp:
    - [timestamp, Event Timestamp, Event Date Time, Event Date and Time, Scan Timestamp, Scan Date Time,
       Status Timestamp, Status Date Time, Activity Timestamp, Activity Date Time, Checkpoint Time, Date Time,
       Date and Time, Occurred At, Scanned At]
    - [Local Timestamp, Local Date Time]
  date:
    - [Event Date, Scan Date, Status Date, Activity Date, Checkpoint Date]
    - [Date, Local Date]
  time:
    - [Event Time, Scan Time, Status Time, Activity Time]
    - [Time, Local Time]
  timezone:
    - [Time Zone, Event Time Zone, TZ]
    - [GMT Offset, UTC Offset]
  status_code:
    - [status_code, Event Code, Scan Code, Activity Code, Checkpoint Code, Event Identifier]
    - [Code]
    - [Status Type, Event Type, Scan Type, Activity Type]
    - [Event Status, Scan Status, Tracking Status, Delivery Status, Shipment Status]
    - [Status]
    - [Event]
  status_type:
    - [Status Type, Event Type, Scan Type, Activity Type]
    - [Type]
  status_detail:
    - [status_detail, Exception Code, Status Exception Code, Reason Code, Substatus, Subtag]
  status_description:
    - [status_description, Event Description, Scan Description, Activity Description, Checkpoint Description,
       Event Text, Status Text, Event Name]
    - [Description]
    - [Status Details, Event Details, Status Message, Event Message]
    - [Message, Details]
    - [Activity]
    - [Event]
    - [Notes, Note]
    - [Comments, Comment]
    - [Event Type]
    - [Status]
  remark:
    - [Exception Description, Status Exception Description, Reason Description, Exception Reason]
    - [Driver Notes, Driver Note]
    - [Remarks, Remark]
  carrier:
    - [carrier, Carrier Name]
    - [Courier, Courier Name, Shipping Carrier, Shipping Provider]
    - [Carrier Code, SCAC, Slug]
  delivery_address:
    - [delivery_address, Destination Address, Recipient Address, Ship To Address, Consignee Address]
  zip_code:
    - [Destination Zip, Destination Zip Code, Destination Postal Code, Destination Postcode, Recipient Zip,
       Recipient Zip Code, Recipient Postal Code, Ship To Zip, Ship To Postal Code, Delivery Zip, Delivery Postcode]
    - [zip_code]
  order_id:
    - [order_id]
    - [Order Number, Order No]
    - [Order, Order Reference]
  estimated_delivery:
    - [estimated_delivery, Estimated Delivery Date, Expected Delivery, Expected Delivery Date]
    - [Rescheduled Delivery Date]
    - [Scheduled Delivery, Scheduled Delivery Date]
    - [ETA, EDD]
