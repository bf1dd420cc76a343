"""Work orders that are about no shipment: a silent feed, a paused provider, a text from a stranger."""
