"""What holds for every work order, whether it is about a shipment, the desk or an incident."""
