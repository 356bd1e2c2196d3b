package turn

import (
	"strings"

	"github.com/eveable/eveable/internal/session"
)

// headlines say published, preview only, failed, and short of ready. They are fixed here so that no model can overstate an outcome.
var headlines = map[string][4]string{
	"en": {
		"Published and verified.", "Preview ready, not published.",
		"This version did not pass its checks.", "Not everything works yet.",
	},
	"ar": {
		"تم النشر والتحقق.", "المعاينة جاهزة، ولم يتم النشر.",
		"لم يجتز هذا الإصدار الفحوصات.", "لا يعمل كل شيء بعد.",
	},
	"de": {
		"Veröffentlicht und geprüft.", "Vorschau bereit, nicht veröffentlicht.",
		"Diese Version hat die Prüfungen nicht bestanden.", "Noch funktioniert nicht alles.",
	},
	"es": {
		"Publicado y verificado.", "Vista previa lista, sin publicar.",
		"Esta versión no superó las comprobaciones.", "Todavía no funciona todo.",
	},
	"fr": {
		"Publié et vérifié.", "Aperçu prêt, non publié.",
		"Cette version n'a pas passé les contrôles.", "Tout ne fonctionne pas encore.",
	},
	"hi": {
		"प्रकाशित और सत्यापित हो गया।", "प्रीव्यू तैयार है, प्रकाशित नहीं हुआ।",
		"यह संस्करण जाँच में सफल नहीं हुआ।", "अभी सब कुछ काम नहीं कर रहा है।",
	},
	"it": {
		"Pubblicato e verificato.", "Anteprima pronta, non pubblicata.",
		"Questa versione non ha superato i controlli.", "Non funziona ancora tutto.",
	},
	"ja": {
		"公開と確認が完了しました。", "プレビューを用意しました。公開はしていません。",
		"このバージョンはチェックに合格しませんでした。", "まだすべてが動作するわけではありません。",
	},
	"ko": {
		"게시와 확인을 마쳤습니다.", "미리보기가 준비되었으며 게시되지는 않았습니다.",
		"이 버전은 검사를 통과하지 못했습니다.", "아직 모든 기능이 작동하지는 않습니다.",
	},
	"nl": {
		"Gepubliceerd en gecontroleerd.", "Voorbeeld klaar, niet gepubliceerd.",
		"Deze versie is niet door de controles gekomen.", "Nog niet alles werkt.",
	},
	"pl": {
		"Opublikowano i zweryfikowano.", "Podgląd gotowy, bez publikacji.",
		"Ta wersja nie przeszła kontroli.", "Nie wszystko jeszcze działa.",
	},
	"pt": {
		"Publicado e verificado.", "Pré-visualização pronta, não publicada.",
		"Esta versão não passou nas verificações.", "Ainda nem tudo funciona.",
	},
	"ru": {
		"Опубликовано и проверено.", "Предпросмотр готов, не опубликовано.",
		"Эта версия не прошла проверки.", "Пока работает не всё.",
	},
	"tr": {
		"Yayımlandı ve doğrulandı.", "Önizleme hazır, yayımlanmadı.",
		"Bu sürüm denetimlerden geçemedi.", "Henüz her şey çalışmıyor.",
	},
	"zh": {
		"已发布并通过验证。", "预览已就绪，尚未发布。",
		"此版本未通过检查。", "还不是所有功能都能正常运行。",
	},
}

func headline(outcome session.Outcome, language string) string {
	base, _, _ := strings.Cut(strings.ToLower(language), "-")
	texts, ok := headlines[base]
	if !ok {
		texts = headlines["en"]
	}
	switch outcome {
	case session.OutcomeDeployed:
		return "**" + texts[0] + "**"
	case session.OutcomePreviewReady:
		return "**" + texts[1] + "**"
	case session.OutcomeFailed:
		return "**" + texts[2] + "**"
	case session.OutcomePartial:
		return "**" + texts[3] + "**"
	}
	return ""
}
