package sqlstore

// HoldCommits makes an idle Store's requests wait, as if a commit were under way.
func (s *Store) HoldCommits() (waiting func() int, release func()) {
	q := s.requests
	q.mu.Lock()
	defer q.mu.Unlock()
	q.running = true
	return func() int {
		q.mu.Lock()
		defer q.mu.Unlock()
		return len(q.waiting)
	}, func() { s.drain(q) }
}

// Committing says that a commit is under way, or about to be.
func (s *Store) Committing() bool {
	s.requests.mu.Lock()
	defer s.requests.mu.Unlock()
	return s.requests.running || s.requests.beside
}
