package frontier

import (
	"path"
	"strings"

	"github.com/hiddenweb-go/hiddenweb/internal/text/words"
)

var fileExtensions = words.Set(`
	.avif .bmp .eps .gif .heic .ico .jpeg .jpg .png .psd .svg .tif .tiff .webp
	.aac .avi .flac .flv .m4a .m4v .mid .mkv .mov .mp3 .mp4 .mpeg .mpg .ogg .ogv .swf .wav .webm .wma .wmv
	.doc .docx .epub .mobi .odp .ods .odt .pdf .pps .ppt .pptx .ps .rtf .txt .xls .xlsx
	.atom .bib .csv .geojson .gpx .ics .json .jsonl .kml .kmz .parquet .rdf .ris .rss .sqlite .tsv .vcf
	.7z .apk .bin .bz2 .deb .dmg .exe .gz .iso .jar .msi .rar .rpm .tar .tgz .torrent .whl .xz .zip .zst
	.css .eot .js .otf .ttf .wasm .woff .woff2`)

// isFile reports whether a path names a file that cannot hold a form. A name with a namespace, as in
// "File:Map.png", is a page about a file.
func isFile(urlPath string) bool {
	return fileExtensions[strings.ToLower(path.Ext(urlPath))] && !strings.Contains(path.Base(urlPath), ":")
}
