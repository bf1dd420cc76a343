"""What goes out to providers and topics, and what customers send back."""
