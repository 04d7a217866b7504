package sqlstore

import (
	"context"
	"errors"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/kcpedia/kcpedia/internal/kcp"
	"github.com/kcpedia/kcpedia/pkg/storage"
)

var _ storage.SourceRegistry = (*Store)(nil)

type mirroredSource struct {
	Name    string `gorm:"primaryKey"`
	UID     string
	Address string
}

func readSourceIdentity(ctx context.Context, s *session, name string) (storage.SourceIdentity, error) {
	var stored mirroredSource
	err := s.orm(ctx).Take(&stored, "name = ?", name).Error
	if errors.Is(err, gorm.ErrRecordNotFound) {
		err = storage.ErrNotFound
	}
	return storage.SourceIdentity{Name: stored.Name, ID: stored.UID, Address: stored.Address}, err
}

// SourceIdentity implements [storage.SourceRegistry].
func (s *Store) SourceIdentity(ctx context.Context, name string) (identity storage.SourceIdentity, err error) {
	err = s.connected(storage.Reserve(ctx), func(session *session) error {
		identity, err = readSourceIdentity(ctx, session, name)
		return err
	})
	return identity, s.wrapError(ctx, "read the identity of "+name, err)
}

// RecordSource implements [storage.SourceRegistry].
func (s *Store) RecordSource(ctx context.Context, identity storage.SourceIdentity, replaced string) (recorded storage.SourceIdentity, err error) {
	err = s.update(ctx, func(session *session) error {
		written := session.orm(ctx).Clauses(clause.OnConflict{
			Columns:   []clause.Column{{Name: "name"}},
			DoUpdates: clause.AssignmentColumns([]string{"uid", "address"}),
			Where:     clause.Where{Exprs: []clause.Expression{clause.Eq{Column: clause.Column{Table: clause.CurrentTable, Name: "uid"}, Value: replaced}}},
		}).Create(&mirroredSource{Name: identity.Name, UID: identity.ID, Address: identity.Address})
		if err = written.Error; err == nil && replaced != "" && written.RowsAffected > 0 {
			err = dropCheckpoints(ctx, session, identity.Name)
		}
		if err == nil {
			recorded, err = readSourceIdentity(ctx, session, identity.Name)
		}
		return err
	})
	return recorded, s.wrapError(ctx, "record the identity of "+identity.Name, err)
}

func dropCheckpoints(ctx context.Context, s *session, source string) error {
	if source == kcp.SourceName {
		return s.orm(ctx).Where("true").Delete(&checkpoint{}).Error
	}
	return s.orm(ctx).Where("stream IN (?)", s.orm(ctx).Model(&stream{}).Select("id").Where("shard = ?", source)).Delete(&checkpoint{}).Error
}
