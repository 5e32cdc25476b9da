package android

// The simulated phone shows every effect at once, so one look is enough.
func init() { patience = 0 }
