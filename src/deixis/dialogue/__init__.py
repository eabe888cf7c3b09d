"""A belief over what is meant, the question that tells most, and what a reply says of it."""
