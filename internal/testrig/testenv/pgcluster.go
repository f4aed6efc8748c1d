//go:build unix

package testenv

// A server's files. Making them with initdb takes ten times as long as copying them, so a process does it once.

import (
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A clusterFile is a file or a folder that initdb has made.
type clusterFile struct {
	path    string
	isDir   bool
	content []byte
}

// newCluster is kept in memory, since no test lasts long enough to remove a shared folder.
var newCluster struct {
	sync.Mutex
	files []clusterFile // each folder comes before what it holds
}

// makeCluster gives the server the files of an empty cluster.
func (s *PostgresServer) makeCluster() {
	s.tb.Helper()
	newCluster.Lock()
	defer newCluster.Unlock()
	var err error
	if newCluster.files == nil {
		s.run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync")
		newCluster.files, err = s.readCluster()
	} else {
		err = s.writeCluster(newCluster.files)
	}
	if err != nil {
		s.tb.Fatal(err)
	}
}

func (s *PostgresServer) readCluster() ([]clusterFile, error) {
	var files []clusterFile
	dir := os.DirFS(s.dir)
	err := fs.WalkDir(dir, "data", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file := clusterFile{path: path, isDir: entry.IsDir()}
		if !file.isDir {
			file.content, err = fs.ReadFile(dir, path)
		}
		files = append(files, file)
		return err
	})
	if err != nil {
		return nil, err
	}
	return files, nil
}

func (s *PostgresServer) writeCluster(files []clusterFile) (err error) {
	for _, file := range files {
		path := filepath.Join(s.dir, file.path)
		if file.isDir {
			err = os.Mkdir(path, 0o700)
		} else {
			err = os.WriteFile(path, file.content, 0o600)
		}
		if err == nil && s.account != nil {
			err = os.Chown(path, int(s.account.Uid), int(s.account.Gid))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
