// A browser-use history. An action's index means nothing outside its run, so each element is found by its path.

#include <algorithm>
#include <cmath>

#include <absl/functional/function_ref.h>
#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/strip.h>
#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "base/files.h"
#include "base/text.h"
#include "flow/import/formats.h"
#include "flow/import/import.h"
#include "harness/actions/validate.h"
#include "harness/actions/vocabulary.h"

namespace retake::import {
namespace {

// "html > body > div:nth-of-type(2)" for "html/body/div[2]". Empty if the path has more than names and positions.
std::string PathAsCss(absl::string_view path) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || absl::StrContains("-_/[]", c); };
  if (!std::ranges::all_of(path, is_plain) || absl::StrContains(path, "//")) return "";
  return absl::StrReplaceAll(path, {{"/", " > "}, {"[", ":nth-of-type("}, {"]", ")"}});
}

v1::Target InteractedElement(const Json& element, Fields& args) {
  const absl::string_view path = FirstOf(element, {"x_path", "xpath"}).view();
  const absl::string_view from_root = absl::StripPrefix(path, "/");
  // The path passes through shadow roots unmarked, which Retake's CSS does too, and no XPath.
  if (const std::string css = absl::StartsWith(from_root, "html") ? PathAsCss(from_root) : ""; !css.empty()) {
    const absl::string_view id = element["attributes"]["id"].view();
    if (id.empty()) return make::BySelector(css);
    // An id tells a host's own child from one in its shadow root, but may be another in each run.
    v1::Target target = make::BySelector(css + make::AttributeSelector("id", id));
    *target.add_alternatives() = make::BySelector(css);
    return target;
  }
  if (absl::StartsWith(path, "/")) return make::BySelector(path);
  if (absl::StartsWith(path, "html")) return make::BySelector(absl::StrCat("/", path));
  // A path that starts elsewhere is inside a shadow root, where only CSS reaches.
  const Json attributes = element["attributes"];
  if (!attributes["id"].view().empty()) return make::BySelector(make::AttributeSelector("id", attributes["id"].view()));
  if (!element["css_selector"].view().empty()) return make::BySelector(element["css_selector"].view());
  if (!path.empty()) return make::BySelector(absl::StrCat("//", path));
  args.Fail("the history does not say which element its index meant");
  return {};
}

std::string SearchUrl(absl::string_view engine, const std::string& query) {
  const std::string encoded = boost::urls::encode(query, boost::urls::unreserved_chars, {/*space_as_plus=*/true});
  if (engine == "google") return absl::StrCat("https://www.google.com/search?q=", encoded, "&udm=14");
  return absl::StrCat(engine == "bing" ? "https://www.bing.com/search?q=" : "https://duckduckgo.com/?q=", encoded);
}

constexpr absl::string_view kSecretStart = "<secret>";
constexpr absl::string_view kSecretEnd = "</secret>";

// Enters a text a piece at a time: the first with `begin`, and the others by typing. A history names a secret, and does
// not hold it, so each is a piece of its own.
void AddPieces(absl::string_view text, absl::FunctionRef<v1::Action(absl::string_view)> begin, RunBuilder& run) {
  for (bool is_first = true; is_first || !text.empty(); is_first = false) {
    const size_t start = text.find(kSecretStart);
    const size_t end = text.find(kSecretEnd, start);
    const bool is_secret = start == 0 && end != absl::string_view::npos;
    const absl::string_view piece = text.substr(0, is_secret                        ? end + kSecretEnd.size()
                                                   : end == absl::string_view::npos ? end
                                                                                    : start);
    run.Add(is_first ? begin(piece) : make::Type(piece));
    if (is_secret) {
      std::string& variable = run.last()->step.secret_variable =
          absl::AsciiStrToUpper(piece.substr(kSecretStart.size(), end - kSecretStart.size()));
      std::ranges::replace_if(variable, [](char c) { return !absl::ascii_isalnum(c); }, '_');
    }
    text.remove_prefix(piece.size());
  }
}

void AddBrowserUseInput(const v1::Target& target, Fields& args, RunBuilder& run) {
  if (args.Flag("clear", args.Flag("clear_existing", true))) {
    return AddPieces(args.Text("text"), [&](absl::string_view piece) { return make::Fill(target, piece); }, run);
  }
  run.Add(make::Click(target));
  run.Add(make::Press("Control+End"));
  AddPieces(args.Text("text"), make::Type, run);
}

// The model may have been shown a smaller screenshot than the page, and its points are then on that. A click's result
// has where it landed.
class PointScale {
 public:
  explicit PointScale(const std::vector<Located>& rows) {
    for (const Located& row : rows) {
      const std::vector<Json> actions = row.json["model_output"]["action"].items();
      const std::vector<Json> results = row.json["result"].items();
      for (size_t i = 0; i < std::min(actions.size(), results.size()); ++i) {
        x_.Learn(actions[i]["click"]["coordinate_x"], results[i]["metadata"]["click_x"]);
        y_.Learn(actions[i]["click"]["coordinate_y"], results[i]["metadata"]["click_y"]);
      }
    }
  }

  v1::Target OnPage(const v1::Target& shown, const Json& result = {}) const {
    const Json landed = result["metadata"];
    if (landed["click_x"].exists()) return make::At(landed["click_x"].number(), landed["click_y"].number());
    return make::At(x_.OnPage(shown.point().x()), y_.OnPage(shown.point().y()));
  }

 private:
  // The farthest click tells the scale best.
  struct Axis {
    void Learn(const Json& asked, const Json& hit) {
      if (!hit.exists() || asked.number() <= shown) return;
      shown = asked.number();
      landed = hit.number();
    }
    double OnPage(double position) const { return shown == landed ? position : std::floor(position * landed / shown); }

    double shown = 0;
    double landed = 0;
  };

  Axis x_;
  Axis y_;
};

// One action of a step, with what the history says of it.
struct BrowserUseAction {
  absl::string_view name;
  Json element;
  Json result;
  // Where the agent was at its next step.
  absl::string_view next_url;
  const PointScale& scale;
};

v1::Action BrowserUseScroll(absl::string_view name, const Json& element, Fields& args, const v1::Size& viewport) {
  const bool down = args.Flag("down", name != "scroll_up");
  const double distance =
      args.Number("amount", args.Number(args.Has("num_pages") ? "num_pages" : "pages", 1) * viewport.height());
  if (element.exists()) return make::Wheel(InteractedElement(element, args), 0, down ? distance : -distance);
  return down == (distance >= 0) ? make::ScrollDown(std::abs(distance)) : make::ScrollUp(std::abs(distance));
}

void AddBrowserUseAction(const BrowserUseAction& action, Fields& args, RunBuilder& run) {
  const absl::string_view name = action.name;
  const Json& element = action.element;
  const auto point = [&](const char* x, const char* y) { return action.scale.OnPage(args.Point(x, y), action.result); };
  if (absl::StrContains(args[args.Has("url") ? "url" : "query"].view(), kSecretStart))
    return args.Fail("a flow cannot put a secret into a URL");
  const auto is = [&](std::initializer_list<absl::string_view> names) { return std::ranges::count(names, name) > 0; };
  if (is({"navigate", "go_to_url", "open_tab"})) return run.Open(args.Text("url"));
  if (is({"search", "search_google"})) {
    return run.Add(make::Navigate(SearchUrl(name == "search" ? args["engine"].view() : "google", args.Text("query"))));
  }
  if (is({"click", "click_element", "click_element_by_index"})) {
    const bool by_point = args.Has("coordinate_x") && !element.exists();
    return run.Add(make::Click(by_point ? point("coordinate_x", "coordinate_y") : InteractedElement(element, args)));
  }
  if (is({"input", "input_text"})) return AddBrowserUseInput(InteractedElement(element, args), args, run);
  if (is({"select_dropdown", "select_dropdown_option"}))
    return AddBrowserUseInput(InteractedElement(element, args), args, run);
  if (is({"scroll", "scroll_down", "scroll_up"})) return run.Add(BrowserUseScroll(name, element, args, run.viewport()));
  // Aiming at an element brings it into view.
  if (is({"find_text", "scroll_to_text"})) return run.Add(make::Hover(make::ByText(args.Text("text"))));
  if (name == "send_keys") {
    const std::string keys = args.Text("keys");
    if (absl::StrContains(keys, kSecretStart)) return AddPieces(keys, make::Type, run);
    return run.Add(ValidateAction(make::Press(keys), run.viewport()).ok() ? make::Press(keys) : make::Type(keys));
  }
  if (name == "drag_drop" && args.Has("element_source")) {
    return run.Add(
        make::Drag(make::BySelector(args.Text("element_source")), make::BySelector(args.Text("element_target"))));
  }
  if (name == "drag_drop")
    return run.Add(make::Drag(point("coord_source_x", "coord_source_y"), point("coord_target_x", "coord_target_y")));
  if (name == "go_back") return run.Add(make::Back());
  if (name == "wait") return run.Add(make::Wait(args.Number("seconds", 3)));
  if (name == "screenshot") return run.Add(make::Screenshot());
  if (name == "done") return run.Say(args["text"].view());
  if (is({"switch", "switch_tab"}) && !action.next_url.empty()) {
    run.Add(make::Navigate(action.next_url));
    run.last()->problem = "opens the other tab's URL instead of switching to it";
    return;
  }
  const bool reads = absl::StartsWith(name, "extract") ||
                     is({"search_page", "find_elements", "dropdown_options", "get_dropdown_options", "read_file",
                         "write_file", "replace_file", "replace_file_str", "save_pdf", "save_as_pdf"});
  args.Fail(reads ? kOnlyReads : name == "upload_file" ? "the history does not hold the file" : kUnknownAction);
}

// How many of a step's actions ran. browser-use abandons the rest once the page changes, and writes a result for each
// that ran. An error replaces all the results, so then nothing can be told.
size_t CountThatRan(const Json& step, size_t planned) {
  const std::vector<Json> results = step["result"].items();
  if (results.empty() || !step["metadata"].exists() || results.back()["error"].exists()) return planned;
  const absl::string_view last = results.back()["extracted_content"].view();
  const bool is_notice =
      absl::StartsWith(last, "Something new appeared") || absl::StartsWith(last, "Element index changed");
  return results.size() - (is_notice ? 1 : 0);
}

// The path in a history is on the agent's machine. Only its last part is used, so that no other file is read.
std::optional<Picture> BrowserUsePicture(const Json& state, const std::filesystem::path& folder) {
  if (state["screenshot"].exists()) return PictureFromBase64(state["screenshot"].view());
  const absl::string_view path = state["screenshot_path"].view();
  const std::string name(path.substr(path.find_last_of("/\\") + 1));
  for (const std::filesystem::path& file : {folder / "screenshots" / name, folder / name}) {
    std::error_code missing;
    if (std::filesystem::is_regular_file(file, missing))
      return PictureFromBytes(ReadFile(file, kMaxImportSize).value_or(""));
  }
  return std::nullopt;
}

void ReadBrowserUseStep(const Located& step, absl::string_view next_url, const PointScale& scale, RunBuilder& run) {
  const Json output = step.json["model_output"];
  const Json thoughts = output["current_state"].exists() ? output["current_state"] : output;
  run.Say(thoughts["evaluation_previous_goal"].view());
  run.Say(FirstOf(thoughts, {"next_goal", "thinking", "memory"}).view());
  for (const Json& result : step.json["result"].items()) {
    if (result["error"].exists())
      run.Say("(in the agent's run this failed: " + Shorten(result["error"].view(), 200) + ")");
  }
  const std::vector<Located> actions = step["model_output"]["action"].items();
  std::vector<Json> elements = step.json["state"]["interacted_element"].items();
  elements.resize(actions.size());
  std::vector<Json> results = step.json["result"].items();
  results.resize(actions.size());
  const size_t ran = CountThatRan(step.json, actions.size());
  for (size_t i = 0; i < actions.size(); ++i) {
    for (const auto& member : actions[i].json.members()) {
      if (!member.second.exists()) continue;
      run.Convert(actions[i].place, member.first, member.second, [&](Fields& args) {
        if (i >= ran) return args.Fail("it never ran, since the page changed first");
        AddBrowserUseAction({member.first, elements[i], results[i], next_url, scale}, args, run);
      });
    }
  }
}

}  // namespace

bool IsBrowserUseHistory(const std::vector<Located>& rows) {
  return std::ranges::any_of(rows, [](const Located& row) { return row.json["model_output"]["action"].exists(); });
}

void ReadBrowserUseHistory(const std::vector<Located>& rows, const std::filesystem::path& folder, RunBuilder& run) {
  run.draft().format = "browser-use";
  run.GuessViewport(1280, 1100);
  std::vector<std::optional<Picture>> pictures;
  for (const Located& row : rows) {
    pictures.push_back(BrowserUsePicture(row.json["state"], folder));
    if (ShowsPage(pictures.back())) run.SetViewport(pictures.back()->size);
  }
  const PointScale scale(rows);
  for (size_t i = 0; i < rows.size(); ++i) {
    // A step's state is what the agent saw before it.
    run.Saw(std::move(pictures[i]), rows[i].json["state"]["url"].view());
    ReadBrowserUseStep(rows[i], i + 1 < rows.size() ? rows[i + 1].json["state"]["url"].view() : "", scale, run);
  }
}

}  // namespace retake::import
