package sqlview

import (
	"context"
	"database/sql"

	"cmt/snapshot"
)

// Write creates every view as an ordinary table, the objects with their JSON
// as text, so that any SQLite program can query all of it.
func Write(ctx context.Context, tx *sql.Tx, src Source) error {
	objects := view{name: "objects", columns: objectColumns + ", json TEXT", indexes: objectIndexes, fill: fillObjects}
	for _, v := range append([]view{objects}, views...) {
		if err := v.create(ctx, tx, src, true); err != nil {
			return err
		}
	}
	return nil
}

func fillObjects(ctx context.Context, src Source, add addRow) error {
	for _, kind := range src.Manifest().Kinds {
		err := eachObject(ctx, src, kind.GroupKind(), snapshot.Whole, func(e snapshot.Entry, o snapshot.Object) {
			add(append(objectValues(e), string(o.JSON))...)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
