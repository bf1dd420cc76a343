"""Reports for managers. The dashboard, `parceldesk report` and the API all take their figures from here."""
