package unsplash

import (
	"cmp"
	"net/url"
	"strconv"
)

const homePage = "https://unsplash.com/"

// Photo is one search result. Its URLs are to be hotlinked, never copied.
type Photo struct {
	ID               string `json:"id"`
	URL              string `json:"url"`
	ThumbURL         string `json:"thumbUrl"`
	Alt              string `json:"alt"`
	Description      string `json:"description"`
	Width            int    `json:"width"`
	Height           int    `json:"height"`
	PhotographerName string `json:"photographerName"`
	PhotographerURL  string `json:"photographerUrl"`
	UnsplashURL      string `json:"unsplashUrl"`
	DownloadLocation string `json:"downloadLocation"`
}

// Sized is the photo's address at another width, with the parameters that Unsplash counts views by.
func (p Photo) Sized(width int) string {
	return withParams(p.URL, url.Values{"w": {strconv.Itoa(width)}, "auto": {"format"}, "fit": {"max"}})
}

type wirePhoto struct {
	ID             string `json:"id"`
	Width          int    `json:"width"`
	Height         int    `json:"height"`
	Description    string `json:"description"`
	AltDescription string `json:"alt_description"`
	URLs           struct {
		Regular string `json:"regular"`
		Thumb   string `json:"thumb"`
	} `json:"urls"`
	Links struct {
		DownloadLocation string `json:"download_location"`
	} `json:"links"`
	User struct {
		Name  string `json:"name"`
		Links struct {
			HTML string `json:"html"`
		} `json:"links"`
	} `json:"user"`
}

// photo leaves out a result that could not be shown or credited.
func (w wirePhoto) photo(query string) (Photo, bool) {
	referral := url.Values{"utm_source": {"eveable"}, "utm_medium": {"referral"}}
	photo := Photo{
		ID:               w.ID,
		URL:              webAddress(w.URLs.Regular),
		ThumbURL:         cmp.Or(webAddress(w.URLs.Thumb), webAddress(w.URLs.Regular)),
		Alt:              cmp.Or(w.AltDescription, w.Description, query),
		Description:      w.Description,
		Width:            w.Width,
		Height:           w.Height,
		PhotographerName: w.User.Name,
		PhotographerURL:  withParams(webAddress(w.User.Links.HTML), referral),
		UnsplashURL:      withParams(homePage, referral),
		DownloadLocation: w.Links.DownloadLocation,
	}
	return photo, photo.URL != "" && photo.PhotographerName != "" && photo.PhotographerURL != ""
}

// webAddress is address if it is an absolute http or https URL, and otherwise empty.
func webAddress(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "https" && parsed.Scheme != "http") {
		return ""
	}
	return address
}

func withParams(address string, params url.Values) string {
	parsed, err := url.Parse(address)
	if err != nil || address == "" {
		return ""
	}
	query := parsed.Query()
	for name, values := range params {
		query[name] = values
	}
	parsed.RawQuery = query.Encode()
	return parsed.String()
}
