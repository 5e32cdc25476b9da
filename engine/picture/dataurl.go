package picture

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"
)

// A picture larger than maxVerbatimBytes is scaled to maxSide and compressed.
const (
	maxVerbatimBytes = 256 << 10
	maxSide          = 1400
)

// DataURL makes a picture's file fit to stand in a page.
func DataURL(content []byte) (string, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(content))
	if err != nil {
		return "", err
	}
	if size.Width*size.Height > maxPixels {
		return "", fmt.Errorf("it is over the limit of %d pixels", maxPixels)
	}
	if len(content) > maxVerbatimBytes {
		content, err = shrink(content)
		format = "jpeg"
	}
	return "data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(content), err
}

func shrink(content []byte) ([]byte, error) {
	picture, _, err := image.Decode(bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	if size := picture.Bounds().Size(); max(size.X, size.Y) > maxSide {
		small := image.NewRGBA(image.Rectangle{Max: size.Mul(maxSide).Div(max(size.X, size.Y))})
		draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Bounds(), draw.Src, nil)
		picture = small
	}
	var b bytes.Buffer
	err = jpeg.Encode(&b, picture, &jpeg.Options{Quality: 80})
	return b.Bytes(), err
}
