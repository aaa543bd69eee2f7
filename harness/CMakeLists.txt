retake_module(cdp cdp PUBLIC retake_base Boost::json PRIVATE Boost::url Threads::Threads)
retake_module(chromium chromium PUBLIC retake_cdp retake_recorder PRIVATE PkgConfig::fontconfig pugixml::pugixml)
