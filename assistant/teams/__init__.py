"""Teams of one's own: further tools, specialists and report sections, under the same validator."""
