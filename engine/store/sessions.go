package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
)

// Saved is a session with its outbox in order.
type Saved struct {
	Session Session
	Outbox  []Message
	Cards   []*Card
	// Claims are loaded only with an outbox that is not empty, where they decide what has been delivered.
	Claims []Claim
}

// Update is a set of changes to one session, made together or not at all.
type Update struct {
	ID string
	// Session is nil when it has not changed.
	Session  *Session
	Messages []Message
	// Finished are the ids of messages that have left the outbox.
	Finished []string
	Cards    []*Card
	Claims   []Claim
}

// Empty reports whether there is nothing to write.
func (u Update) Empty() bool {
	return u.Session == nil && len(u.Messages)+len(u.Finished)+len(u.Cards)+len(u.Claims) == 0
}

// Load returns all sessions, oldest first.
func (s *Store) Load(ctx context.Context) ([]Saved, error) {
	rows, err := s.db.QueryContext(ctx, `
		SELECT data, (SELECT json_group_array(json(data) ORDER BY data ->> 'position')
		              FROM messages WHERE session = sessions.id AND data IS NOT NULL),
		             (SELECT json_group_array(json(data) ORDER BY rowid) FROM cards WHERE session = sessions.id)
		FROM sessions ORDER BY rowid`)
	if err != nil {
		return nil, s.explain(err)
	}
	defer rows.Close()
	var all []Saved
	for rows.Next() {
		var session, outbox, cards []byte
		var saved Saved
		if err = rows.Scan(&session, &outbox, &cards); err == nil {
			err = errors.Join(json.Unmarshal(session, &saved.Session), json.Unmarshal(outbox, &saved.Outbox), json.Unmarshal(cards, &saved.Cards))
		}
		if err != nil {
			return nil, s.explain(err)
		}
		saved.moveArguments()
		all = append(all, saved)
	}
	err = errors.Join(rows.Err(), rows.Close())
	for i := 0; i < len(all) && err == nil; i++ {
		if len(all[i].Outbox) > 0 {
			all[i].Claims, err = s.Claims(ctx, all[i].Session.ID)
		}
	}
	return all, s.explain(err)
}

// Claims returns all of a session's claims.
func (s *Store) Claims(ctx context.Context, session string) (claims []Claim, err error) {
	var list []byte
	row := s.db.QueryRowContext(ctx, `SELECT json_group_array(json_object('record', record, 'message', message)) FROM claims WHERE session = ?`, session)
	if err = row.Scan(&list); err == nil {
		err = json.Unmarshal(list, &claims)
	}
	return claims, s.explain(err)
}

// Save writes an update.
func (s *Store) Save(ctx context.Context, update Update) error {
	const putSession = `INSERT INTO sessions (id, data) VALUES (?, ?) ON CONFLICT DO UPDATE SET data = excluded.data`
	const putMessage = `INSERT INTO messages (session, id, data) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data`
	const putCard = `INSERT INTO cards (session, id, data) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET data = excluded.data`
	// Messages that a hook stopped together share its record.
	const putClaim = `INSERT INTO claims (session, record, message) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`
	return s.write(ctx, func(tx *sql.Tx) error {
		if update.Session != nil {
			if _, err := tx.ExecContext(ctx, putSession, update.ID, encode(update.Session)); err != nil {
				return err
			}
		}
		for _, message := range update.Messages {
			if _, err := tx.ExecContext(ctx, putMessage, update.ID, message.ID, encode(&message)); err != nil {
				return err
			}
		}
		for _, card := range update.Cards {
			if _, err := tx.ExecContext(ctx, putCard, update.ID, card.Entry.ID, encode(card)); err != nil {
				return err
			}
		}
		for _, claim := range update.Claims {
			if _, err := tx.ExecContext(ctx, putClaim, update.ID, claim.Record, claim.Message); err != nil {
				return err
			}
		}
		for _, id := range update.Finished {
			if _, err := tx.ExecContext(ctx, putMessage, update.ID, id, nil); err != nil {
				return err
			}
		}
		return nil
	})
}

// Accepted reports whether the session has ever stored a message with this id.
func (s *Store) Accepted(ctx context.Context, session, message string) (bool, error) {
	var found bool
	row := s.db.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM messages WHERE session = ? AND id = ?)`, session, message)
	err := row.Scan(&found)
	return found, s.explain(err)
}

// Remove forgets a session and its messages.
func (s *Store) Remove(ctx context.Context, session string) error {
	_, err := s.db.ExecContext(ctx, `DELETE FROM sessions WHERE id = ?`, session)
	return s.explain(err)
}

func encode[T Session | Message | Card](record *T) string {
	data, _ := json.Marshal(record) // plain data cannot fail
	return string(data)
}
