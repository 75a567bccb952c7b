if exists('b:current_syntax')
  finish
endif

" The colours of whole lines come from the server, which knows a sign from a value that starts like one.
syntax match tfsightUnknown /(known after apply)\|(not known here)\|(sensitive value)/

highlight default link tfsightCreated Added
highlight default link tfsightDestroyed Removed
highlight default link tfsightUpdated Changed
highlight default link tfsightHeading Comment
highlight default link tfsightSummary Title
highlight default link tfsightStale WarningMsg
highlight default link tfsightUnknown Comment

let b:current_syntax = 'tfsight-plan'
