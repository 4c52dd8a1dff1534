"""A sentence encoder that matches sentences to reasons, and tells what kind each sentence is."""
