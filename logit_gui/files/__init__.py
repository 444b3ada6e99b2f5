"""Tables in, lessons in and out."""
