retake_module(watch . PUBLIC retake_flow)
retake_embed_script(retake_watch js/watch.js)
