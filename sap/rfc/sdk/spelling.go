package sdk

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
)

// toSOAP respells a value that the library gives as text. A date or time need not exist.
func toSOAP(typ abapType, text string) (string, error) {
	switch {
	case text == "":
	case typ == typeDate && len(text) == len("yyyymmdd"):
		return text[:4] + "-" + text[4:6] + "-" + text[6:], nil
	case typ == typeTime && len(text) == len("hhmmss"):
		return text[:2] + ":" + text[2:4] + ":" + text[4:], nil
	case typ == typeByte, typ == typeXString:
		bytes, err := hex.DecodeString(text)
		return base64.StdEncoding.EncodeToString(bytes), err
	case typ == typeFloat:
		return canonicalFloat(text)
	case typ == typeUTCLong:
		return strings.Replace(text, ",", ".", 1) + "Z", nil
	}
	return text, nil
}

// canonicalFloat writes a number as XML Schema does: -3.14E2.
func canonicalFloat(text string) (string, error) {
	f, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil {
		return "", err
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'E', -1, 64), "E")
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	power, err := strconv.Atoi(exponent)
	return fmt.Sprintf("%sE%d", mantissa, power), err
}

// fromSOAP is the reverse of toSOAP.
func fromSOAP(typ abapType, text string) (string, error) {
	switch typ {
	case typeChar:
		return strings.TrimRight(text, " "), nil
	case typeDate:
		return strings.ReplaceAll(text, "-", ""), nil
	case typeTime:
		return strings.ReplaceAll(text, ":", ""), nil
	case typeByte, typeXString:
		bytes, err := base64.StdEncoding.DecodeString(text)
		return fmt.Sprintf("%X", bytes), err
	case typeUTCLong:
		return strings.TrimSuffix(text, "Z"), nil
	}
	return text, nil
}
