if exists('b:current_syntax')
  finish
endif

syntax match tfsightCreated /^\s*+.*/
syntax match tfsightDestroyed /^\s*\(-\|+\/-\).*/
syntax match tfsightUpdated /^\s*[~!].*/
syntax match tfsightHeading /^\s*#.*/
syntax match tfsightSummary /^\(Plan:\|No changes\).*/
syntax match tfsightUnknown /(known after apply)\|(not known here)\|(sensitive value)/ containedin=ALL

highlight default link tfsightCreated Added
highlight default link tfsightDestroyed Removed
highlight default link tfsightUpdated Changed
highlight default link tfsightHeading Title
highlight default link tfsightSummary Title
highlight default link tfsightUnknown Comment

let b:current_syntax = 'tfsight-plan'
