package material

func count[T any](all []T, is func(T) bool) (n int) {
	for _, one := range all {
		if is(one) {
			n++
		}
	}
	return n
}

func commonest[T comparable](all []T) (best T, times int) {
	seen := map[T]int{}
	for _, one := range all {
		if seen[one]++; seen[one] > times {
			best, times = one, seen[one]
		}
	}
	return best, times
}
