"""Reading pupils' work in the formats that earlier releases stored."""
