"""The phrases that indicate each kind of document, as data. The lists are model-written."""
