"""Loading, validation and saving of settings."""
