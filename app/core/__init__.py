"""All logic, in layers. It prints nothing, and knows no front end."""
