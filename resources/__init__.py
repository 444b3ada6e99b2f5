"""Icons, translations, sample data and built-in lessons."""
