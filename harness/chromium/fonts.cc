#include "harness/chromium/fonts.h"

#include <memory>
#include <set>
#include <sstream>

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <fontconfig/fontconfig.h>
#include <pugixml.hpp>

#include "recorder/format.h"

namespace retake {
namespace {

using FontConfig = std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)>;

std::string FontProperty(const FcPattern* font, const char* name) {
  FcChar8* value = nullptr;
  return FcPatternGetString(font, name, 0, &value) == FcResultMatch ? reinterpret_cast<const char*>(value) : "";
}

// Paths differ between machines with the same fonts, so a file is known by its names and its size.
v1::FontSet Summarize(const FontConfig& config, FcSetName which) {
  std::set<std::string> families;
  std::set<std::string> faces;
  const FcFontSet* fonts = FcConfigGetFonts(config.get(), which);
  for (int i = 0; fonts != nullptr && i < fonts->nfont; ++i) {
    const FcPattern* font = fonts->fonts[i];
    std::error_code ignored;
    families.insert(FontProperty(font, FC_FAMILY));
    faces.insert(absl::StrCat(FontProperty(font, FC_FAMILY), "/", FontProperty(font, FC_STYLE), "/",
                              std::filesystem::file_size(FontProperty(font, FC_FILE), ignored)));
  }
  v1::FontSet set;
  set.set_fingerprint(BlobId(absl::StrJoin(faces, "\n")).substr(0, 16));
  set.mutable_families()->Assign(families.begin(), families.end());
  return set;
}

}  // namespace

absl::StatusOr<v1::FontSet> ListFonts(const std::filesystem::path& folder) {
  if (folder.empty()) {
    static const v1::FontSet system = Summarize({FcInitLoadConfigAndFonts(), FcConfigDestroy}, FcSetSystem);
    return system;
  }
  const FontConfig config(FcConfigCreate(), FcConfigDestroy);
  // File by file, since adding a folder needs a place for a cache.
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, ignored)) {
    if (!entry.is_regular_file(ignored)) continue;
    FcConfigAppFontAddFile(config.get(), reinterpret_cast<const FcChar8*>(entry.path().c_str()));
  }
  v1::FontSet set = Summarize(config, FcSetApplication);
  if (set.families().empty()) return absl::FailedPreconditionError(absl::StrCat(folder.string(), ": no fonts there"));
  return set;
}

std::string FontConfiguration(const std::filesystem::path& folder, const std::filesystem::path& cache) {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("fontconfig");
  root.append_child("dir").text() = std::filesystem::absolute(folder).c_str();
  root.append_child("cachedir").text() = cache.c_str();
  std::ostringstream text;
  document.save(text);
  return text.str();
}

}  // namespace retake
