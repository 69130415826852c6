"""The teacher's record of a term: class lists, hand-ins and the answers of live rooms."""
