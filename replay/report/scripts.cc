#include "replay/report/scripts.h"

#include <initializer_list>

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>

#include "card/card.js.h"
#include "card/card_style.js.h"
#include "card/comparison.js.h"
#include "card/comparison_style.js.h"
#include "card/dom.js.h"
#include "card/filmstrip.js.h"
#include "card/icons.js.h"
#include "card/inspector.js.h"
#include "card/inspector_style.js.h"
#include "card/navigation.js.h"
#include "card/pages/list_page.js.h"
#include "card/pages/live_page.js.h"
#include "card/pages/main.js.h"
#include "card/pages/page_style.js.h"
#include "card/pages/report_page.js.h"
#include "card/pages/review.js.h"
#include "card/pages/shell.js.h"
#include "card/pages/transcript_page.js.h"
#include "card/picture.js.h"
#include "card/stage.js.h"
#include "card/theme.js.h"
#include "card/toolbar.js.h"
#include "card/verdict.js.h"
#include "card/words.js.h"

namespace retake {
namespace {

// Joins modules, each listed after those that it imports, into one. That takes no more than dropping their imports,
// since card/ keeps each import on one line and each top-level name unique.
std::string JoinModules(std::initializer_list<absl::string_view> modules) {
  std::string joined;
  for (const absl::string_view text : modules) {
    for (const absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
      if (!absl::StartsWith(line, "import ")) absl::StrAppend(&joined, line, "\n");
    }
  }
  return joined;
}

}  // namespace

const std::string& CardScript() {
  using namespace embedded;
  static const std::string script = JoinModules(
      {kDomJs, kIconsJs, kWordsJs, kThemeJs, kPictureJs, kStageJs, kComparisonStyleJs, kComparisonJs, kVerdictJs,
       kFilmstripJs, kInspectorStyleJs, kInspectorJs, kToolbarJs, kNavigationJs, kCardStyleJs, kCardJs});
  return script;
}

const std::string& PageScript() {
  using namespace embedded;
  static const std::string script = JoinModules({CardScript(), kPageStyleJs, kShellJs, kTranscriptPageJs, kLivePageJs,
                                                 kListPageJs, kReviewJs, kReportPageJs, kMainJs});
  return script;
}

}  // namespace retake
