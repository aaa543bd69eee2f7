# What `cmake --install` copies, and the Debian package that `cpack` makes of it. The program embeds all that it needs.
include(GNUInstallDirs)

install(TARGETS retake)
install(DIRECTORY proto/retake DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} FILES_MATCHING PATTERN "*.proto")
install(DIRECTORY golden/ DESTINATION ${CMAKE_INSTALL_DATADIR}/retake/example)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR} OPTIONAL)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Retake authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "record, replay and check browser sessions")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Retake drives headless Chromium one action at a time, records each step, replays
the run without its servers, and compares screenshots with goldens.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Playwright's browsers do as well, so apt installs these by default and does not insist on them.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "chromium-headless-shell, chromium-sandbox, fonts-dejavu-core")
set(CPACK_STRIP_FILES ON)
include(CPack)
