package acting

import "testing"

func TestLink(t *testing.T) {
	acting := [][2]string{
		{"/logout"}, {"/account/sign-out"}, {"/users/sign_out"}, {"/Logout.aspx"}, {"/login.php?action=logout"},
		{"/index.php?title=Special:UserLogout"}, {"/wiki/Special:UserLogout"}, {"/ucp.php?mode=logout&sid=1"},
		{"/?logout=1"}, {"/help/logout.php?_wpnonce=1"}, {"/x", "Log out"}, {"/x", "Déconnexion"}, {"/x", "ログアウト"},
		{"/posts/12/delete"}, {"/delete/12"}, {"/delete.php?id=3"}, {"/deleteItem?id=3"}, {"/?do=delete&id=3"},
		{"/x?id=3", "Delete"}, {"/x?id=3", "[ remove ]"}, {"/category/12/delete"}, {"/docs/12/edit"},
		{"/cart/add/5"}, {"/shop?add-to-cart=5"}, {"/index.php?route=checkout/cart/add"}, {"/p/5", "Add to cart"},
		{"/unsubscribe?u=1"}, {"/n/5", "Unsubscribe"}, {"/vote?id=5&how=up"}, {"/posts/5/upvote"}, {"/poll/5/vote"},
		{"/questions/5/vote"}, {"/vote/73519"}, {"/delete/2020"},
		{"/index.php?title=A&action=edit"}, {"/items/5/edit"}, {"/edit/5"}, {"/x?id=5", "Edit"},
		{"/save?job=5", "Save"}, {"/jobs/save/5", "Save job"}, {"/favourite?id=5", "♥ Favourite"}, {"/bookmarks/5", "Bookmark"},
		{"/jobs?hide=5", "Hide"}, {"/report-ad.php?job=5", "Report this job"}, {"/follow?job=5", "Follow"}, {"/?action=save&id=5"},
		{"/hold/place?bib=12"}, {"/buy/12"}, {"/list.php?del=12"}, {"/loans/renewall"}, {"/history/clear"}, {"/like?post=3"},
		{"/x/5", "Place a hold"}, {"/x/5", "Request this book"}, {"/x", "Renew all"}, {"/x?n=5", "Buy"}, {"/x/5", "Delete"},
		{"/x/K-1000", "Delete"}, {"/x/9f3a77c1", "Excluir"},
		{"/x/5", "Titel vormerken"}, {"/x", "Wyczyść historię"}, {"/usun/5"}, {"/l?supprimer=5"}, {"/x?n=5", "Prenota"}, {"/x?sesskey=a1"},
	}
	content := [][2]string{
		{"/"}, {"/vote/2020"}, {"/vote/2020/results"}, {"/vote"}, {"/elections/2020/vote"},
		{"/articles/delete-key", "Delete key"}, {"/a?id=5", "Delete key"},
		{"/wiki/Remove_(band)", "Remove (band)"}, {"/wiki/Logout", "Logout"}, {"/index.php?title=Delete", "Delete"},
		{"/blog/how-to-delete-your-account", "How to delete your account"}, {"/docs/sql/delete", "DELETE"},
		{"/watch?v=1"}, {"/editorial/5"}, {"/editions?id=5"}, {"/address/5"}, {"/cart"}, {"/login"},
		{"/search?q=delete"}, {"/search?q=logout"}, {"/?action=search"}, {"/index.php?title=A&action=history"},
		{"/buy", "Buy"}, {"/buy?page=2", "Buy"}, {"/place/12"}, {"/holdings", "Our holdings"}, {"/history", "History"}, {"/reservar", "Reservar"},
		{"/city/del-mar"}, {"/catalog/words?_sort=id"},
		{"/report?id=5", "Annual report"}, {"/report", "Report"}, {"/film/5", "Save the Tiger"}, {"/films/5/star-wars-iv", "Star Wars"},
	}
	for want, links := range map[bool][][2]string{true: acting, false: content} {
		for _, l := range links {
			if Link("http://example.com"+l[0], l[1]) != want {
				t.Errorf("Link(%q, %q) = %t", l[0], l[1], !want)
			}
		}
	}
}
