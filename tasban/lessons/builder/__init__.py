"""The methods of `Lesson` that add steps, grouped by what the pupils do in them."""
