package frontier

// Default ranks shallow links first.
func Default() Ranker {
	return RankerFunc(func(l Link) float64 { return 1 / float64(1+l.Depth) })
}
